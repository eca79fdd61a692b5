#pragma once

// Whether a V-cycle in float will work, judged mostly on its coarsest level. Calls are collective.

#include "operators/matrix_free_operator.h"
#include "solvers/v_cycle.h"

namespace lobatto::internal
{
class FloatLimits
{
public:
  explicit FloatLimits(MatrixFreeOperator<double> &coarsest);

  /// Whether volumes and diagonal entries leave room in float's range for the finer levels.
  bool hold_magnitudes() const;

  /// The same for a finer level's diagonal, since averages hide a few extreme cells.
  static bool hold_diagonal(const VectorLayout &layout, const Buffer<float> &diagonal);

  /// Whether the energy of the softest mode is above the round-off in a product on `finest`.
  /// The cycle reaches the coarsest level at `stage`.
  bool resolve_softest_mode(VCycle<float> &cycle, Size stage, const FunctionSpace &finest) const;

private:
  const FunctionSpace &space;
  std::vector<double> diagonal, noise;
};
} // namespace lobatto::internal
