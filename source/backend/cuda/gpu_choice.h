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

struct CardToShare
{
  /// Empty if no GPU can be used.
  std::string uuid;
  /// The argument with which `choose_gpu` tries it first.
  unsigned int turn = 0;
};

/// Gives each GPU consecutive ranks of a node, whose cells are neighbours. It opens none.
CardToShare card_to_share(unsigned int rank_on_node, unsigned int n_ranks_on_node);

/// Throws with the reason if that GPU cannot be used.
std::shared_ptr<Backend> cuda_backend(int ordinal);
} // namespace lobatto::internal
