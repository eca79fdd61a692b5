#pragma once

// An operator's entries in deal.II's patterns and matrices. `numbers` is as in
// operators/assembly.h.

#include "operators/assembly.h"

#include <deal.II/lac/dynamic_sparsity_pattern.h>

#include <algorithm>

namespace lobatto::internal
{
template <typename Number>
void fill_pattern(const MatrixFreeOperator<Number> &source, const std::vector<GlobalIndex> &numbers,
                  dealii::DynamicSparsityPattern &pattern)
{
  std::vector<dealii::types::global_dof_index> rows;
  assemble_pattern(source, numbers, [&](const std::vector<GlobalIndex> &coupled) {
    rows.assign(coupled.begin(), coupled.end());
    std::sort(rows.begin(), rows.end());
    for (const auto row : rows)
      pattern.add_entries(row, rows.begin(), rows.end(), true);
  });
}

template <typename Number, typename SparseMatrix>
void fill_entries(const MatrixFreeOperator<Number> &source, const std::vector<GlobalIndex> &numbers,
                  SparseMatrix &matrix)
{
  std::vector<dealii::types::global_dof_index> rows;
  assemble_entries(source, numbers,
                   [&](const std::vector<GlobalIndex> &coupled, const double *entries) {
                     rows.assign(coupled.begin(), coupled.end());
                     for (Size i = 0; i < rows.size(); ++i)
                       matrix.add(rows[i], rows.size(), rows.data(), entries + i * rows.size());
                   });
}
} // namespace lobatto::internal
