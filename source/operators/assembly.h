#pragma once

// An operator's entries, for any kind of matrix. `numbers` gives the row and column of each DoF,
// by position and ghosts included; constrained DoFs with `no_name` are left out. This rank's
// entries may lie in rows of other ranks, and may repeat. Only `number_globally` communicates.

#include "operators/matrix_free_operator.h"
#include "sparse/graph.h"

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// The numbers that the DoFs are named by: on a user's space, deal.II's.
std::vector<GlobalIndex> names_by_position(const FunctionSpace &space);

/// Consecutive numbers for the owned positions in `selection`, in that order and rank by rank.
/// Collective.
std::vector<GlobalIndex> number_globally(const FunctionSpace &space,
                                         const std::vector<Index> &selection);

/// Calls `couple(rows)` for sets of rows that are coupled with each other.
template <typename Number>
void assemble_pattern(const MatrixFreeOperator<Number> &matrix,
                      const std::vector<GlobalIndex> &numbers,
                      const std::function<void(const std::vector<GlobalIndex> &)> &couple);

/// A row for each element, with the distinct `groups[position]` of its free DoFs. Those are below
/// `n_groups`.
Graph groups_by_element(const MatrixFreeOperator<double> &matrix, const std::vector<Index> &groups,
                        Index n_groups);

/// Calls `add(rows, entries)` with square blocks, row by row, whose sum is the matrix.
template <typename Number>
void assemble_entries(
    const MatrixFreeOperator<Number> &matrix, const std::vector<GlobalIndex> &numbers,
    const std::function<void(const std::vector<GlobalIndex> &, const double *)> &add);
} // namespace lobatto::internal
