#pragma once

#include "base/communicator.h"

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// Vectors that a singular matrix maps to round-off, orthonormal in its diagonal D. A rank has its
/// own rows of each. Calls are collective.
///
/// A coarse solver must neither see nor return them. A product maps a constant to a round-off that
/// is alike in all cells, which no solution can balance. If the solver adds constants, that builds
/// up in CG's residual, and the solver answers it with ever larger constants.
class NullSpace
{
public:
  NullSpace() = default;
  NullSpace(Communicator ranks, std::vector<double> diagonal);

  std::size_t size() const { return vectors.size(); }

  /// Makes `x` a unit vector that is orthogonal to those here.
  void orthonormalise(std::vector<double> &x) const;

  /// Replaces a vector with a unit vector of less energy, by an approximate inverse of A + shift D,
  /// and returns that energy in A.
  using InverseIteration = std::function<double(std::vector<double> &)>;

  /// Adds null vectors until there is no other, or there are `max_vectors`.
  void find(const InverseIteration &iterate, double shift, std::size_t max_vectors);

  const std::vector<std::vector<double>> &all() const { return vectors; }

  /// x -= V Vᵀ D x
  void remove_from_solution(double *x) const;

  /// The transpose: r -= D V Vᵀ r
  void remove_from_residual(double *r) const;

private:
  void add(std::vector<double> x);

  Communicator ranks;
  std::vector<double> diagonal;
  std::vector<std::vector<double>> vectors, weighted_vectors;
};
} // namespace lobatto::internal
