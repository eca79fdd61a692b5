#pragma once

#include "backend/backend.h"
#include "backend/elementwise/constraint_entries.h"

namespace lobatto::internal
{
/// Does what `for_each` would. The CPU does not test each entry by itself, as few are constrained.
template <typename Number>
void start_sums(Backend &backend, Size n, const StartSums<Number> &body);
} // namespace lobatto::internal
