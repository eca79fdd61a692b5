#pragma once

#include "support/problem.h"
#include "support/report.h"

#include <limits>
#include <type_traits>

namespace lobatto::testing
{
template <typename Number>
constexpr double tolerance = std::is_same_v<Number, float> ? 1e-5 : 1e-11;

/// The largest difference over the largest expected entry. Infinite if an entry is not finite.
template <typename Measured, typename Expected>
double relative_error(const Measured &measured, const Expected &expected)
{
  if (measured.size() != expected.size())
    return std::numeric_limits<double>::infinity();
  double difference = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!std::isfinite(measured[i] - expected[i]))
      return std::numeric_limits<double>::infinity();
    difference = std::max<double>(difference, std::abs(measured[i] - expected[i]));
    size = std::max<double>(size, std::abs(expected[i]));
  }
  return difference == 0 ? 0 : difference / size;
}

template <typename Number>
Vector<Number> to_device(const Space &space, const HostVector &vector)
{
  Vector<Number> result(space);
  result.copy_from(dealii::Vector<Number>(vector));
  return result;
}

template <typename Number>
HostVector to_host(const Vector<Number> &vector)
{
  dealii::Vector<Number> result(vector.size());
  vector.copy_to(result);
  return HostVector(result);
}

/// Free rows to round-off. The others are exact, and apart so that their size hides nothing.
template <typename Number>
void check_rows(const std::string &name, const Problem &problem, const HostVector &measured,
                const HostVector &expected)
{
  const HostVector zeros(problem.n_dofs());
  const double on_constrained =
      relative_error(problem.merge(zeros, measured), problem.merge(zeros, expected));
  if (on_constrained != 0)
    check_at_most(name + ", on constrained rows", on_constrained, 0);
  check_at_most(name, relative_error(problem.free_part(measured), problem.free_part(expected)),
                tolerance<Number>);
}
} // namespace lobatto::testing
