#pragma once

#include "backend/cuda/gpu.h"
#include "running_thread.h"

namespace lobatto::testing
{
/// Runs the blocks one after the other, and a block's threads as fibres that switch at barriers.
/// Odd blocks run their threads backwards, so that a missing barrier shows in either direction.
void run_grid(const EmulatedKernel &kernel, const internal::LaunchShape &shape,
              const void *argument);
} // namespace lobatto::testing
