#pragma once

#include "backend/cuda/compiler.h"

#include <exception>
#include <vector>

namespace lobatto::internal
{
/// Kernels that were compiled together.
struct CompiledProgram
{
  /// Into the list that was given, in the order of the symbols.
  std::vector<std::size_t> members;
  CompiledKernel compiled = {};
  std::exception_ptr error = nullptr;
};

/// Compiles them, or reads them from the cache, on the cores that this process may use. The loops
/// of one file form one program, since starting NVRTC takes longer than a loop. No thread outlives
/// the call.
std::vector<CompiledProgram> compile_all(const std::vector<KernelName> &names,
                                         int compute_capability);
} // namespace lobatto::internal
