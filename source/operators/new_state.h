#pragma once

#include "operators/matrix_free_operator.h"

namespace lobatto::internal
{
/// The new state that the operator's point function gives for a field as it is stored. `state` is
/// on the same cells and points. Collective.
template <typename Number>
void evaluate_new_state(const MatrixFreeOperator<Number> &matrix, const Number *field,
                        PointArray<Number> &state);
} // namespace lobatto::internal
