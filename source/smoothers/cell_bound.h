#pragma once

#include "operators/matrix_free_operator.h"

#include <optional>

namespace lobatto::internal
{
/// No eigenvalue of D⁻¹A exceeds the largest of any cell's own D⁻¹A, if no constraint ties the
/// nodes of a cell. On a mesh of many equal boxes with equal physics that is sharp, since the
/// cell's mode continues by reflection. Then Lanczos can run on one cell in place of all, and this
/// is its largest Ritz value. Empty for any other operator. Collective.
template <typename Number>
std::optional<double> ritz_value_of_one_cell(const MatrixFreeOperator<Number> &matrix,
                                             unsigned int n_steps);
} // namespace lobatto::internal
