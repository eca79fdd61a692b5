#pragma once

namespace lobatto::internal
{
/// Loading it shows that NVRTC, the driver and the card work together.
__global__ void probe_kernel() {}
} // namespace lobatto::internal
