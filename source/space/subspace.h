#pragma once

#include "space/function_space.h"

namespace lobatto::internal
{
/// The space of `count` components, with the present inhomogeneities. Its DoFs are named rank by
/// rank, in their order in `whole`, which keeps it. Throws if a constraint ties them to other
/// components. Collective.
const std::shared_ptr<const FunctionSpace> &subspace_of(const FunctionSpace &whole, Index first,
                                                        Index count);

/// part = its entries of `whole`
template <typename Number>
void extract(const FunctionSpace &subspace, Number *part, const Number *whole);

/// The reverse. The other entries of `whole` stay.
template <typename Number>
void insert(const FunctionSpace &subspace, Number *whole, const Number *part);
} // namespace lobatto::internal
