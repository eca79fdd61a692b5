#pragma once

#include <lobatto/solver_options.h>

#include "solvers/linear_map.h"

#include <optional>
#include <utility>

namespace lobatto::internal
{
/// Chebyshev iteration over Jacobi. Calls are collective.
template <typename Number>
class ChebyshevIteration
{
public:
  ChebyshevIteration(std::shared_ptr<LinearMap<Number>> matrix, const ChebyshevData &options);

  /// Recomputes the diagonal and the bounds.
  void update();

  /// Iterates on A x = rhs in turns between `x` and `spare`, and swaps the two pointers so that `x`
  /// ends at the result. `x` is not read if `from_zero`.
  void iterate(Number *&x, Number *&spare, const Number *rhs, bool from_zero) const;

  /// The same with the result in `x` itself.
  void iterate_in_place(Number *x, const Number *rhs, bool from_zero);

  LinearMap<Number> &matrix() const { return *shared_matrix; }
  std::pair<double, double> bounds() const { return interval; }

private:
  /// x ← x + momentum (x - previous x) + size D⁻¹ (rhs - A x)
  struct Step
  {
    double momentum, size;
  };

  double estimate_upper_bound(const Buffer<Number> &new_inverse_diagonal) const;

  std::shared_ptr<LinearMap<Number>> shared_matrix;
  ChebyshevData options;
  Buffer<Number> inverse_diagonal;
  /// Allocated by the first `iterate_in_place`.
  std::optional<Buffer<Number>> own_spare;
  std::pair<double, double> interval;
  std::vector<Step> steps;
};

/// Throws if the options make no sense.
void require_valid(const ChebyshevData &options);
} // namespace lobatto::internal
