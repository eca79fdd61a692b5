#pragma once

#include "operators/matrix_free_operator.h"

namespace lobatto::internal
{
/// 1 / (Cᵀ K 1) on the free DoFs, and zero on the others. Collective.
template <typename Number>
void invert_lumped_mass(MatrixFreeOperator<Number> &matrix, Number *dst);
} // namespace lobatto::internal
