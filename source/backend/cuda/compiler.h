#pragma once

#include "backend/cuda/gpu.h"

#include <string>
#include <vector>

namespace lobatto::internal
{
struct CompiledKernel
{
  /// The mangled name of each function, with spaces between them.
  std::string symbol;
  /// Machine code, or PTX for a GPU that is newer than the toolkit.
  std::string image;
};

/// As the driver counts versions: 12040 for 12.4.
int nvrtc_version();

/// The compute capabilities that NVRTC compiles for, ascending, as in 90 for 9.0.
std::vector<int> known_architectures();

/// The newest of those that the GPU can run. Throws if there is none.
int target_architecture(int compute_capability);

/// Compiles with NVRTC for a compute capability such as 90, or reads the disk cache. Needs no GPU.
/// Throws with the compiler's message.
CompiledKernel compile_kernel(const KernelName &name, int compute_capability);

/// The same for several instantiations from the same files, as one program.
CompiledKernel compile_kernels(const std::vector<KernelName> &names, int compute_capability);
} // namespace lobatto::internal
