#include "trilinos/assembly.h"

#include <lobatto/operator.h>

#include "api/index_sets.h"
#include "base/fail.h"
#include "operators/element_matrices.h"

#include <deal.II/lac/dynamic_sparsity_pattern.h>
#include <deal.II/lac/sparse_matrix.h>
#include <deal.II/lac/sparsity_pattern.h>
#include <deal.II/lac/sparsity_tools.h>

#include <cstdlib>

namespace lobatto
{
using namespace internal;

namespace
{
using Rows = std::vector<dealii::types::global_dof_index>;

Rows rows_of(const std::vector<Index> &positions, const std::vector<GlobalIndex> &numbers)
{
  Rows rows;
  rows.reserve(positions.size());
  for (const Index position : positions)
    rows.push_back(numbers[position]);
  return rows;
}

template <typename Number>
void fill_pattern(LevelOperator<Number> &source, const std::vector<GlobalIndex> &numbers,
                  dealii::DynamicSparsityPattern &pattern)
{
  const Level &level = *source.level();
  for (Index position = 0; position < level.n_owned(); ++position)
    pattern.add(numbers[position], numbers[position]);
  for_each_element_pattern(level, level.cell_lists, [&](const std::vector<Index> &positions) {
    Rows rows = rows_of(positions, numbers);
    std::sort(rows.begin(), rows.end());
    for (const auto row : rows)
      pattern.add_entries(row, rows.begin(), rows.end(), true);
  });
}

template <typename Number, typename SparseMatrix>
void fill_entries(LevelOperator<Number> &source, const std::vector<GlobalIndex> &numbers,
                  SparseMatrix &matrix)
{
  const Level &level = *source.level();
  source.for_each_integral([&](ElementIntegral<Number> &integral, const ResolvedLists &lists) {
    for_each_element_matrix(level, integral, lists, [&](const ElementMatrix &element) {
      const Rows rows = rows_of(element.positions, numbers);
      for (Size i = 0; i < rows.size(); ++i)
        matrix.add(rows[i], rows.size(), rows.data(), &element.entries[i * rows.size()]);
    });
  });
  for (const Index dof : level.space.constraints.dofs())
    if (dof < level.n_owned())
      matrix.add(numbers[level.positions[dof]], numbers[level.positions[dof]], 1);
}

/// deal.II's numbers, by position.
std::vector<GlobalIndex> user_numbers(const Level &level)
{
  std::vector<GlobalIndex> numbers(level.positions.size());
  for (Index dof = 0; dof < numbers.size(); ++dof)
    numbers[level.positions[dof]] = level.space.dofs.name(dof);
  return numbers;
}
} // namespace

void internal::start_mpi_for_trilinos()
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
void internal::assemble(LevelOperator<Number> &source, const std::vector<GlobalIndex> &numbers,
                        const dealii::IndexSet &owned_rows,
                        dealii::TrilinosWrappers::SparseMatrix &matrix)
{
  start_mpi_for_trilinos();
  const Communicator &ranks = source.level()->communicator();
  Rows ghosts(numbers.begin() + source.level()->n_owned(), numbers.end());
  std::sort(ghosts.begin(), ghosts.end());
  dealii::IndexSet known_rows = owned_rows;
  known_rows.add_indices(ghosts.begin(), std::unique(ghosts.begin(), ghosts.end()));

  dealii::DynamicSparsityPattern pattern(owned_rows.size(), owned_rows.size(), known_rows);
  ranks.agree([&] { fill_pattern(source, numbers, pattern); });
  dealii::SparsityTools::distribute_sparsity_pattern(pattern, owned_rows, ranks.original(),
                                                     known_rows);
  matrix.reinit(owned_rows, owned_rows, pattern, ranks.original());
  ranks.agree([&] { fill_entries(source, numbers, matrix); });
  matrix.compress(dealii::VectorOperation::add);
}

template <typename Number>
void Operator<Number>::assemble(dealii::TrilinosWrappers::SparseMatrix &matrix) const
{
  level_operator()->require_linear("Assembly");
  internal::assemble(*shared, user_numbers(*shared->level()), owned_set(*layout()), matrix);
}

template <typename Number>
void Operator<Number>::assemble(dealii::SparsityPattern &pattern,
                                dealii::SparseMatrix<Number> &matrix) const
{
  level_operator()->require_linear("Assembly");
  require(layout()->communicator.size() == 1,
          "A dealii::SparseMatrix lives on one rank. Assemble into a Trilinos matrix.");
  const std::vector<GlobalIndex> numbers = user_numbers(*shared->level());
  dealii::DynamicSparsityPattern entries(m());
  fill_pattern(*shared, numbers, entries);
  matrix.clear();
  pattern.copy_from(entries);
  matrix.reinit(pattern);
  fill_entries(*shared, numbers, matrix);
}

template void internal::assemble(LevelOperator<double> &, const std::vector<GlobalIndex> &,
                                 const dealii::IndexSet &,
                                 dealii::TrilinosWrappers::SparseMatrix &);
template void Operator<float>::assemble(dealii::TrilinosWrappers::SparseMatrix &) const;
template void Operator<double>::assemble(dealii::TrilinosWrappers::SparseMatrix &) const;
template void Operator<float>::assemble(dealii::SparsityPattern &,
                                        dealii::SparseMatrix<float> &) const;
template void Operator<double>::assemble(dealii::SparsityPattern &,
                                         dealii::SparseMatrix<double> &) const;
} // namespace lobatto
