#pragma once

#include "multigrid/coarsening.h"

namespace lobatto::internal
{
/// Fixes each free DoF of a lower degree whose function is not zero at a fixed DoF of `fine`.
/// Otherwise the coarse level would not know of a wall that misses its nodes. `coarse` still has
/// the fine DoFs' numbers. Collective.
void fix_overlapping_dofs(const FunctionSpace &fine, Coarsening &coarse);
} // namespace lobatto::internal
