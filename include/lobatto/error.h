#pragma once

#include <deal.II/base/exceptions.h>

#include <string>

namespace lobatto
{
/// What Lobatto throws, in release builds too. `what()` is the cause alone, with no stack dump.
class Error : public dealii::ExceptionBase
{
public:
  explicit Error(std::string cause);

  const char *what() const noexcept override;
  void print_info(std::ostream &out) const override;

private:
  std::string cause;
};
} // namespace lobatto
