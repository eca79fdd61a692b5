#pragma once

#include "backend/backend.h"

namespace lobatto::internal
{
struct GpuChoice
{
  /// Null if no GPU can be used.
  std::shared_ptr<Backend> backend;
  /// Why GPUs were passed over, or why there are none.
  std::string reasons;
  /// Those that this rank should tell the user. What all ranks of a node know, its first tells.
  std::string news;
};

/// Spreads the ranks of a node over its usable GPUs. A rank that cannot open its own takes the
/// next.
GpuChoice choose_gpu(unsigned int rank_on_node);

/// Throws with the reason if that GPU cannot be used.
std::shared_ptr<Backend> cuda_backend(int ordinal);
} // namespace lobatto::internal
