#include <lobatto/error.h>

#include "base/fail.h"

#include <ostream>
#include <utility>

namespace lobatto
{
Error::Error(std::string cause) : cause(std::move(cause)) {}

const char *Error::what() const noexcept
{
  return cause.c_str();
}

void Error::print_info(std::ostream &out) const
{
  out << "    " << cause << '\n';
}

void internal::throw_error(const std::string &cause)
{
  throw Error(cause);
}
} // namespace lobatto
