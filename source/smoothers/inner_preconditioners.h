#pragma once

// What Chebyshev can invert in place of the diagonal. Both are symmetric and positive, and the
// identity on constrained DoFs. Making them is collective; the matrix's space must outlive them.

#include "operators/cell_energies.h"
#include "operators/matrix_free_operator.h"

#include <memory>

namespace lobatto::internal
{
/// Tridiagonal systems along each cell's `line_axis`, and `jacobi` where there is none. Lines are
/// whole: across ranks, around rings, and from fine cells on through coarse ones.
template <typename Number>
std::unique_ptr<LinearMap<Number>> make_line_solver(MatrixFreeOperator<Number> &matrix,
                                                    const CellEnergies &energies,
                                                    const DiagonalMap<Number> &jacobi);

/// The weighted sum of the cells' inverses, each as if the cell were a box among its like.
template <typename Number>
std::unique_ptr<LinearMap<Number>> make_cell_schwarz(const FunctionSpace &space,
                                                     const CellEnergies &energies,
                                                     const DiagonalMap<Number> &jacobi);
} // namespace lobatto::internal
