#pragma once

// Rows between the ranks of a crew and their leader. Both calls are collective, and do nothing
// where no device is shared.

#include "algebra/vector_layout.h"
#include "sparse/host_rows.h"

namespace lobatto::internal
{
/// From the user's partition to that of the device.
template <typename Number>
HostRows<Number> rows_to_leader(const Communicator &ranks, HostRows<Number> own);

/// The way back.
template <typename Number>
HostRows<Number> rows_from_leader(const VectorLayout &range, HostRows<Number> stored);
} // namespace lobatto::internal
