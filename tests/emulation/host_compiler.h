#pragma once

#include "backend/cuda/gpu.h"
#include "running_thread.h"

namespace lobatto::testing
{
/// running_thread.h and cuda_words.cuh, embedded by the build.
const std::vector<internal::SourceFile> &emulation_sources();

/// Compiles a kernel's text with the host compiler, or reads the disk cache, and loads it for good.
EmulatedKernel &load_for_host(const internal::KernelName &name);
} // namespace lobatto::testing
