#pragma once

// Entries of the matrix, found by running the product's own kernel on vectors that are local to
// each element. Nothing here communicates.

#include "operators/element_integral.h"

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// Adds this rank's part of the diagonal of Cᵀ K C.
template <typename Number>
void add_diagonal(const Level &level, ElementIntegral<Number> &integral, const ResolvedLists &lists,
                  const LocalVector<Number> &diagonal);

/// An element's part of Cᵀ K C.
struct ElementMatrix
{
  /// Of free DoFs; ascending.
  std::vector<Index> positions;
  /// Row by row.
  std::vector<double> entries;
};

template <typename Number>
void for_each_element_matrix(const Level &level, ElementIntegral<Number> &integral,
                             const ResolvedLists &lists,
                             const std::function<void(const ElementMatrix &)> &visit);

/// The positions alone.
void for_each_element_pattern(const Level &level, const ResolvedLists &lists,
                              const std::function<void(const std::vector<Index> &)> &visit);
} // namespace lobatto::internal
