#pragma once

// Entries of the matrix, found by running the product's own kernel on vectors that are local to
// each element. Nothing here communicates.

#include "operators/element_integral.h"
#include "operators/term.h"

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// Adds this rank's part of the diagonal of Cᵀ K C.
template <typename Number>
void add_diagonal(const Restriction &restriction, ElementIntegral<Number> &integral,
                  const LocalVector<Number> &diagonal);

template <typename Number>
void for_each_element_matrix(const Restriction &restriction, ElementIntegral<Number> &integral,
                             const std::function<void(const ElementMatrix &)> &visit);

/// The positions alone.
void for_each_element_pattern(const Restriction &restriction, const ElementSet &set,
                              const std::function<void(const std::vector<Index> &)> &visit);

/// On the elements' own nodes: [column][element][row].
template <typename Number>
void find_local_matrices(Backend &backend, ElementIntegral<Number> &integral, Size batch,
                         ElementRange range, HostArray<Number> &result);
} // namespace lobatto::internal
