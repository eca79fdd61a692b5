#pragma once

#include "backend/portable/sturm_sequence.h"
#include "base/fail.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace lobatto::internal
{
template <typename Number>
double largest_finite_entry(const std::vector<Number> &entries, const char *name)
{
  double largest = 0;
  for (Size i = 0; i < entries.size(); ++i) {
    if (!std::isfinite(entries[i]))
      fail("The tridiagonal matrix is not finite: ", name, "[", i, "] is ", entries[i], ".");
    largest = std::max<double>(largest, std::abs(entries[i]));
  }
  return largest;
}

/// A checked copy in double, scaled by a power of two so that its largest entry is in [1/2, 1).
class ScaledTridiagonal
{
public:
  template <typename Number>
  ScaledTridiagonal(const std::vector<Number> &given_diagonal,
                    const std::vector<Number> &off_diagonal)
      : diagonal(given_diagonal.size()), left(given_diagonal.size() + 1)
  {
    require(!diagonal.empty(), "The diagonal of the tridiagonal matrix is empty.");
    require(off_diagonal.size() + 1 == size(), "The off_diagonal has ", off_diagonal.size(),
            " entries, but a diagonal of ", size(), " needs ", size() - 1, ".");
    std::frexp(std::max(largest_finite_entry(given_diagonal, "diagonal"),
                        largest_finite_entry(off_diagonal, "off_diagonal")),
               &exponent);
    for (Size i = 0; i < size(); ++i) {
      diagonal[i] = scale(given_diagonal[i]);
      left[i] = i > 0 ? std::abs(scale(off_diagonal[i - 1])) : 0;
    }
  }

  Size size() const { return diagonal.size(); }
  double scale(const double x) const { return std::ldexp(x, -exponent); }
  double unscale(const double x) const { return std::ldexp(x, exponent); }

  std::pair<double, double> gershgorin_bounds() const
  {
    double lower = diagonal[0], upper = diagonal[0];
    for (Size i = 0; i < size(); ++i) {
      lower = std::min(lower, diagonal[i] - left[i] - left[i + 1]);
      upper = std::max(upper, diagonal[i] + left[i] + left[i + 1]);
    }
    return {lower, upper};
  }

  /// By the pivots of T − shift. Slower than the kernels' count, but right for a shift that is
  /// exactly an eigenvalue of a decoupled row.
  Size count_up_to(const double shift) const
  {
    constexpr double tiny = std::numeric_limits<double>::min();
    Size count = 0;
    double pivot = 1;
    for (Size i = 0; i < size(); ++i) {
      pivot = diagonal[i] - shift - left[i] * left[i] / pivot;
      if (std::abs(pivot) < tiny)
        pivot = -tiny;
      count += pivot < 0 ? 1 : 0;
    }
    return count;
  }

  std::vector<SturmRow> sturm_rows() const
  {
    // Rows of padding add eigenvalues at 4, above all others.
    const Size n_groups = (size() - 1) / sturm_steps_per_rescaling + 1;
    std::vector<SturmRow> rows(n_groups * sturm_steps_per_rescaling, {4, min_sturm_coupling});
    for (Size i = 0; i < size(); ++i)
      rows[i] = {diagonal[i], std::max(left[i] * left[i], min_sturm_coupling)};
    return rows;
  }

private:
  std::vector<double> diagonal;
  /// The magnitude of the entry left of the diagonal, with zeros at both ends.
  std::vector<double> left;
  int exponent = 0;
};
} // namespace lobatto::internal
