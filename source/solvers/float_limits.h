#pragma once

// Whether a V-cycle in float will work, judged on its coarsest level. Calls are collective.

#include "solvers/coarse_solver.h"

namespace lobatto::internal
{
class FloatLimits
{
public:
  explicit FloatLimits(LevelOperator<double> &coarsest);

  /// Whether volumes and diagonal entries leave room in float's range for the finer levels.
  bool hold_magnitudes() const;

  /// Whether the energy of the softest mode is above the round-off in a product on `finest`.
  bool resolve_softest_mode(CoarseSolver<float> &solver, const Level &finest) const;

private:
  const Level &level;
  std::vector<double> diagonal, noise;
};
} // namespace lobatto::internal
