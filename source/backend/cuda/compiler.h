#pragma once

#include "backend/cuda/gpu.h"

#include <string>

namespace lobatto::internal
{
struct CompiledKernel
{
  /// The function's mangled name.
  std::string symbol;
  /// Machine code, or PTX for a GPU that is newer than the toolkit.
  std::string image;
};

/// Compiles with NVRTC for a compute capability such as 90, or reads the disk cache. Needs no GPU.
/// Throws with the compiler's message.
CompiledKernel compile_kernel(const KernelName &name, int compute_capability);
} // namespace lobatto::internal
