#pragma once

#include "operators/matrix_free_operator.h"

#include <deal.II/base/index_set.h>

#include <deal.II/lac/trilinos_sparse_matrix.h>

#include <vector>

namespace lobatto::internal
{
/// Trilinos needs MPI even on one rank, and a serial program may not have started it.
void start_mpi_for_trilinos();

/// Builds `matrix`, in which the DoF at each position, ghosts included, has the row
/// `numbers[position]`. Collective.
template <typename Number>
void assemble(const MatrixFreeOperator<Number> &source, const std::vector<GlobalIndex> &numbers,
              const dealii::IndexSet &owned_rows, dealii::TrilinosWrappers::SparseMatrix &matrix);
} // namespace lobatto::internal
