#pragma once

#include "sparse/assembled_matrix.h"

namespace lobatto::internal
{
// Each finds factors that equilibrate the matrix, and leaves the matrix alone. Collective.

/// |aᵢᵢ|^(-1/2), for both sides.
template <typename Number>
void find_jacobi_factors(AssembledMatrix<Number> &matrix, Number *factors);

/// Divides each row and column by the root of its largest magnitude, again and again. For
/// `Norm::sum` it then goes on in the same way with the sums.
template <typename Number>
void find_ruiz_factors(AssembledMatrix<Number> &matrix, Number *left, Number *right, Norm norm,
                       double tolerance, unsigned int max_steps);
} // namespace lobatto::internal
