#include "formula.h"

#include "errors.h"

#include <boost/algorithm/string.hpp>

#include <cmath>
#include <set>

namespace solve
{
namespace
{
bool is_in_name(const unsigned char character)
{
  return std::isalnum(character) != 0 || character == '_';
}

/// muParser takes "1,5*x" for a list that ends in 5*x, and "x=1" for an assignment.
void refuse_misleading_syntax(const std::string &expression)
{
  const std::string text = " " + boost::erase_all_copy(expression, " ") + " ";
  std::vector<bool> in_function_call = {false};
  for (std::size_t i = 1; i + 1 < text.size(); ++i)
    if (text[i] == '(')
      in_function_call.push_back(is_in_name(text[i - 1]));
    else if (text[i] == ')' && in_function_call.size() > 1)
      in_function_call.pop_back();
    else if (text[i] == ',' && !in_function_call.back())
      fail("It has a comma outside a function's arguments. Write decimals with a point, and put "
           "semicolons between components.");
    else if (text[i] == '=' && text[i + 1] != '=' && !boost::is_any_of("<>!=")(text[i - 1]))
      fail("It has a single equals sign. Compare with ==.");
}

std::vector<std::string> split_components(const std::string &text, const unsigned int n_components)
{
  std::vector<std::string> expressions;
  boost::split(expressions, text, boost::is_any_of(";"));
  if (expressions.size() != 1 && expressions.size() != n_components)
    fail("It has ", expressions.size(), " components, but needs ", n_components, ".");
  for (const std::string &expression : expressions)
    refuse_misleading_syntax(expression);
  expressions.resize(n_components, expressions.front());
  return expressions;
}

bool uses_any(const std::string &text, const std::set<std::string> &names)
{
  std::vector<std::string> words;
  boost::split(words, text, [](const char character) { return !is_in_name(character); });
  return std::any_of(words.begin(), words.end(),
                     [&](const std::string &word) { return names.count(word) > 0; });
}

bool varies(const std::string &text)
{
  return uses_any(text, {"x", "y", "z", "rand", "rand_seed"});
}
} // namespace

template <int dim>
Formula<dim>::Formula(const FormulaText &formula, const unsigned int n_components,
                      const Range range, const bool with_pressure)
    : dealii::AutoDerivativeFunction<dim>(1e-8, n_components + (with_pressure ? 1 : 0)),
      formula(formula), range(range), parser(n_components),
      is_uniform(!varies(formula.text) && !boost::contains(formula.text, ";"))
{
  try {
    // The parser finds mistakes only at its first evaluation.
    const SilentErrorStream silence;
    parser.initialize(parser.default_variable_names() + (formula.has_time ? ",t" : ""),
                      split_components(formula.text, n_components), {{"pi", dealii::numbers::PI}},
                      formula.has_time);
    for (unsigned int component = 0; component < n_components; ++component)
      parser.value({}, component);
  } catch (const std::exception &error) {
    // deal.II gives muParser's error code as a column.
    const std::string cause = cause_of(error);
    const std::string preface = "The parser said: ";
    const std::size_t start = cause.find(preface);
    fail("The formula \"", formula.text, "\" of ", formula.parameter, " is not valid. ",
         start == std::string::npos ? cause : cause.substr(start + preface.size()));
  }
  if (is_uniform && !varies_in_time())
    Formula::value({}, 0);
}

template <int dim>
std::optional<double> Formula<dim>::constant() const
{
  if (!is_uniform || value({}, 0) != value({}, this->n_components - 1))
    return std::nullopt;
  return value({}, 0);
}

template <int dim>
bool Formula<dim>::varies_in_time() const
{
  return uses_any(formula.text, {"t"});
}

template <int dim>
void Formula<dim>::set_time(const double time)
{
  dealii::AutoDerivativeFunction<dim>::set_time(time);
  parser.set_time(time);
}

template <int dim>
double Formula<dim>::value(const dealii::Point<dim> &point, const unsigned int component) const
{
  if (component >= parser.n_components)
    return 0;
  const double result = parser.value(point, component);
  const char *demand = nullptr;
  if (!std::isfinite(result))
    demand = "be finite";
  else if (range == Range::positive && result <= 0)
    demand = "be positive";
  else if (range == Range::not_negative && result < 0)
    demand = "not be negative";
  if (demand == nullptr)
    return factor * result;
  if (!varies(formula.text) && !varies_in_time())
    fail(formula.parameter, " is ", formula.text, ", but must ", demand, ".");
  std::ostringstream place;
  if (varies(formula.text))
    place << " at (" << point << ')';
  if (varies_in_time())
    place << " at t = " << this->get_time();
  fail("The formula \"", formula.text, "\" of ", formula.parameter, " must ", demand, ", but is ",
       result, place.str(), ".");
}

template class Formula<2>;
template class Formula<3>;
} // namespace solve
