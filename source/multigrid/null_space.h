#pragma once

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// Vectors that a singular matrix maps to round-off, orthonormal in its diagonal D.
///
/// A coarse solver must neither see nor return them. A product maps a constant to a round-off that
/// is alike in all cells, which no solution can balance. If the solver adds constants, that builds
/// up in CG's residual, and the solver answers it with ever larger constants.
class NullSpace
{
public:
  explicit NullSpace(std::vector<double> diagonal) : diagonal(std::move(diagonal)) {}

  std::size_t size() const { return vectors.size(); }

  /// Applies the inverse of A + shift D, in place.
  using Solver = std::function<void(double *)>;

  /// Adds vectors with less energy than `round_off` until there is no other, or there are
  /// `max_vectors`.
  void find(const Solver &solve, double shift, double round_off, std::size_t max_vectors);

  const std::vector<std::vector<double>> &all() const { return vectors; }

  /// x -= V Vᵀ D x
  void remove_from_solution(double *x) const;

  /// The transpose: r -= D V Vᵀ r
  void remove_from_residual(double *r) const;

private:
  /// Makes `x` a unit vector that is orthogonal to those here.
  void orthonormalise(std::vector<double> &x) const;

  /// Replaces `mode` with a unit vector of less energy, and returns that energy in A + shift D.
  double iterate(const Solver &solve, std::vector<double> &mode) const;

  void add(std::vector<double> x);

  std::vector<double> diagonal;
  std::vector<std::vector<double>> vectors, weighted_vectors;
};
} // namespace lobatto::internal
