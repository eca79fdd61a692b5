#pragma once

// Norms of a vector's owned entries on the device, for entries of any size. Collective.

#include "algebra/vector_layout.h"

namespace lobatto::internal
{
/// NaN if an entry is.
template <typename Number>
double largest_entry(const VectorLayout &layout, const Number *x);

template <typename Number>
double euclidean_norm(const VectorLayout &layout, const Number *x);

/// The power of two that brings `size` near 1, or 1 if there is none.
double normalising_factor(double size);
} // namespace lobatto::internal
