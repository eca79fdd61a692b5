#pragma once

#include "algebra/vector_layout.h"

#include <vector>

namespace lobatto::internal
{
/// One cycle of GMRES: an orthonormal basis, and the least-squares problem in it. The caller owns
/// the vectors. Calls are collective.
template <typename Number>
class Arnoldi
{
public:
  /// `residual` has this norm, and becomes the first vector.
  Arnoldi(const VectorLayout &layout, Number *residual, double norm);

  /// `image` is the matrix times the direction that was chosen for the last vector, and becomes the
  /// next. Returns the norm of the least residual, or NaN if the direction adds nothing.
  double extend(Number *image);

  /// Adds the best combination of the directions to `x`.
  void add_solution(Number *x, const std::vector<const Number *> &directions) const;

private:
  /// Those of modified Gram-Schmidt.
  std::vector<double> coefficients_of(const Number *image);

  /// y += Σ factor · vector. Returns the norm of y.
  double add(Number *y, const std::vector<const Number *> &vectors,
             const std::vector<double> &factors) const;

  void append(Number *vector, double norm);

  const VectorLayout &layout;
  std::vector<const Number *> basis;
  /// The product of each vector with those before it, which round-off keeps from zero.
  std::vector<std::vector<double>> overlaps;
  // The Hessenberg matrix and the right-hand side, after the rotations that make it triangular.
  std::vector<std::vector<double>> columns;
  std::vector<double> rhs, cosines, sines;
};
} // namespace lobatto::internal
