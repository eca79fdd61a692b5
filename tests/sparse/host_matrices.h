#pragma once

#include <lobatto/error.h>

#include <deal.II/base/mpi.h>

#include <deal.II/lac/dynamic_sparsity_pattern.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>
#include <deal.II/lac/trilinos_vector.h>

#include <functional>
#include <iostream>

namespace lobatto::testing
{
using TrilinosMatrix = dealii::TrilinosWrappers::SparseMatrix;
using TrilinosVector = dealii::TrilinosWrappers::MPI::Vector;

/// A matrix as a formula of row and column. Its zeros are not stored.
using Entries = std::function<double(unsigned int, unsigned int)>;

/// Diffusion on a square grid, with convection of strength `wind`.
inline Entries transport(const int side, const double wind)
{
  return [=](const int i, const int j) {
    const int dx = j % side - i % side, dy = j / side - i / side;
    return i == j ? 4 : std::abs(dx) + std::abs(dy) == 1 ? wind * dx - 1 : 0;
  };
}

inline bool is_root()
{
  return dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0;
}

/// Prints whether `condition` holds on all ranks.
inline void report(const std::string &claim, const bool condition)
{
  const bool holds = dealii::Utilities::MPI::min(condition ? 1 : 0, MPI_COMM_WORLD) == 1;
  if (is_root())
    std::cout << claim << ": " << (holds ? "yes" : "NO") << '\n';
}

inline void report_refusal(const std::function<void()> &call)
{
  std::string cause;
  try {
    call();
  } catch (const Error &error) {
    cause = error.what();
  }
  report("All ranks throw \"" + cause + "\"", !cause.empty());
}

/// Deals out runs of `run_length` indices to the ranks in turn.
inline dealii::IndexSet deal_out(const unsigned int n, const unsigned int run_length)
{
  const unsigned int rank = dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD);
  const unsigned int n_ranks = dealii::Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD);
  dealii::IndexSet owned(n);
  for (unsigned int begin = rank * run_length; begin < n; begin += n_ranks * run_length)
    owned.add_range(begin, std::min(n, begin + run_length));
  owned.compress();
  return owned;
}

inline void find_pattern(dealii::DynamicSparsityPattern &pattern, const Entries &entries)
{
  for (unsigned int i = 0; i < pattern.n_rows(); ++i)
    for (unsigned int j = 0; j < pattern.n_cols(); ++j)
      if (entries(i, j) != 0)
        pattern.add(i, j);
}

template <typename Matrix>
void fill(Matrix &matrix, const dealii::IndexSet &rows, const Entries &entries)
{
  for (const auto i : rows)
    for (unsigned int j = 0; j < matrix.n(); ++j)
      if (entries(i, j) != 0)
        matrix.set(i, j, entries(i, j));
  matrix.compress(dealii::VectorOperation::insert);
}

inline void assemble(TrilinosMatrix &matrix, const dealii::IndexSet &rows,
                     const dealii::IndexSet &columns, const Entries &entries)
{
  dealii::DynamicSparsityPattern pattern(rows.size(), columns.size());
  find_pattern(pattern, entries);
  matrix.reinit(rows, columns, pattern, MPI_COMM_WORLD);
  fill(matrix, rows, entries);
}

inline TrilinosVector make_vector(const dealii::IndexSet &owned,
                                  const std::function<double(unsigned int)> &entries)
{
  TrilinosVector vector(owned, MPI_COMM_WORLD);
  for (const auto i : owned)
    vector[i] = entries(i);
  vector.compress(dealii::VectorOperation::insert);
  return vector;
}
} // namespace lobatto::testing
