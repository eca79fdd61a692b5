#pragma once

#include "settings.h"

#include <deal.II/base/auto_derivative_function.h>
#include <deal.II/base/function_parser.h>

namespace solve
{
/// The values that a formula may take. All are finite.
enum class Range { any, not_negative, positive };

/// A user's formula of x, y, z, pi and perhaps t. Its errors name the parameter that holds it.
template <int dim>
class Formula : public dealii::AutoDerivativeFunction<dim>
{
public:
  /// The text has one expression for each component, or one for all. A pressure's component may
  /// follow those, and is zero. Throws if the text is malformed.
  explicit Formula(const FormulaText &formula, unsigned int n_components = 1,
                   Range range = Range::any, bool with_pressure = false);

  /// Throws for a value outside the range.
  double value(const dealii::Point<dim> &point, unsigned int component) const override;

  /// The value, if it is the same at all points and in all components.
  std::optional<double> constant() const;

  bool varies_in_time() const;
  void set_time(double time) override;

  /// All values are multiplied by it, after their check.
  double factor = 1;

private:
  FormulaText formula;
  Range range;
  dealii::FunctionParser<dim> parser;
  bool is_uniform;
};
} // namespace solve
