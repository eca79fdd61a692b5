#pragma once

#include "operators/cell_energies.h"
#include "operators/matrix_free_operator.h"

namespace lobatto::internal
{
/// What makes a level hard, over all ranks. Shapes count as the physics sees them: a strong
/// direction of the coefficient is a short edge.
struct LevelSurvey
{
  LevelSurvey() = default;

  /// `energies` are those of `space`, and are judged as at `degree`. `first_child` is as in
  /// `Coarsening`, or null if the next level keeps the cells. Collective.
  LevelSurvey(const FunctionSpace &space, const CellEnergies &energies, int degree,
              const HostArray<Index> *first_child);

  /// Lines would save a third of the steps then, but little time, and they slow every update.
  bool is_barely_stretched() const { return stretched < 0.05 && largest_aspect < 4; }

  // The shares of cells with one short edge, with one long one, and with skew axes.
  double stretched = 0, slender = 0, skew = 0;
  /// The share of those that are stretched too far for lines in float.
  double beyond_float = 0;
  double largest_aspect = 1;
  /// In 2D, one over the sine of the angle between a cell's axes.
  double largest_shear = 1;
  /// The ratio of the coefficients in two cells that the next level merges.
  double largest_jump = 1;
};

/// Whether a survey could find nothing, as is known without one. Collective.
template <typename Number>
bool is_plainly_easy(const MatrixFreeOperator<Number> &matrix);
} // namespace lobatto::internal
