#include "trilinos/trilinos_matrix.h"

#include "deal_ii/matrix_entries.h"

#include <deal.II/lac/sparsity_tools.h>

#include <cstdlib>

namespace lobatto::internal
{
void start_mpi_for_trilinos()
{
  int started = 0;
  MPI_Initialized(&started);
  if (started != 0)
    return;
  MPI_Init(nullptr, nullptr);
  std::atexit([] {
    if (mpi_is_running())
      MPI_Finalize();
  });
}

template <typename Number>
void assemble(const MatrixFreeOperator<Number> &source, const std::vector<GlobalIndex> &numbers,
              const dealii::IndexSet &owned_rows, dealii::TrilinosWrappers::SparseMatrix &matrix)
{
  start_mpi_for_trilinos();
  const Communicator &ranks = source.space->communicator();
  // The leader of a crew has entries in the rows of all its ranks.
  std::vector<dealii::types::global_dof_index> others;
  std::copy_if(numbers.begin(), numbers.end(), std::back_inserter(others),
               [&](const GlobalIndex row) { return !owned_rows.is_element(row); });
  std::sort(others.begin(), others.end());
  dealii::IndexSet known_rows = owned_rows;
  known_rows.add_indices(others.begin(), std::unique(others.begin(), others.end()));

  dealii::DynamicSparsityPattern pattern(owned_rows.size(), owned_rows.size(), known_rows);
  ranks.agree([&] { fill_pattern(source, numbers, pattern); });
  dealii::SparsityTools::distribute_sparsity_pattern(pattern, owned_rows, ranks.original(),
                                                     known_rows);
  matrix.reinit(owned_rows, owned_rows, pattern, ranks.original());
  ranks.agree([&] { fill_entries(source, numbers, matrix); });
  matrix.compress(dealii::VectorOperation::add);
}

template void assemble(const MatrixFreeOperator<float> &, const std::vector<GlobalIndex> &,
                       const dealii::IndexSet &, dealii::TrilinosWrappers::SparseMatrix &);
template void assemble(const MatrixFreeOperator<double> &, const std::vector<GlobalIndex> &,
                       const dealii::IndexSet &, dealii::TrilinosWrappers::SparseMatrix &);
} // namespace lobatto::internal
