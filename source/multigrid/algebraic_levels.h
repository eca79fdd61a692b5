#pragma once

#include "multigrid/assembled_levels.h"

namespace lobatto::internal
{
/// Smoothed aggregation from `matrix` down to about `max_size` unknowns. Collective.
AssembledLevels coarsen_algebraically(MatrixFreeOperator<double> &matrix, Index max_size);
} // namespace lobatto::internal
