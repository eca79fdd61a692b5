#pragma once

#include "multigrid/level_sequence.h"
#include "solvers/transfer.h"

#include <memory>

namespace lobatto::internal
{
// Both are collective. The spaces must outlive the transfers.

/// Interpolation from `coarse.spread` to the free DoFs of `fine`.
///
/// Each free fine DoF is claimed by one coarse cell on its own rank, so the fine side needs no
/// weights, no atomics and no exchange.
template <typename Number>
std::unique_ptr<Transfer<Number>> make_cell_transfer(const FunctionSpace &fine,
                                                     const Level &coarse);

/// The same from `coarse.space`, which may be on fewer ranks.
template <typename Number>
std::unique_ptr<Transfer<Number>> make_transfer(const FunctionSpace &fine, const Level &coarse);
} // namespace lobatto::internal
