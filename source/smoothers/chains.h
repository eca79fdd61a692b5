#pragma once

#include "algebra/dof_set.h"
#include "backend/elementwise/on_demand/chain_entries.h"

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// The arrays of a `NetworkView`.
struct DeviceNetwork
{
  NetworkView view()
  {
    return {static_cast<Index>(ground.size()), links.data(), conductances.data(), ground.data()};
  }

  Buffer<Index> links;
  Buffer<double> conductances, ground;
};

/// One round of Gaussian elimination on a network: all nodes but its joints. Nothing here
/// communicates.
template <typename Number>
class Chains
{
public:
  /// One node of each ring is added to `joints`. A node is at `positions[node]` in the vectors, or
  /// at its own number if that is null. Nodes with no link are left alone unless it
  /// `takes_singles`. `condensed` gets what the chains leave on their joints.
  Chains(Backend &backend, const NetworkView &network, DofSet &joints, const Index *positions,
         bool takes_singles, std::vector<CondensedChain> &condensed);

  /// Says where the sweeps find each joint. It must precede them.
  void place_joints(const std::function<Index(Index)> &place_of);

  /// Reads the right-hand side in `x`, and adds the joints' part to `joints`.
  void forward(Number *x, Number *joints);

  /// Writes the solution to `x`, given that in `joints`.
  void backward(Number *x, Number *joints);

  Size n_nodes = 0;

private:
  std::vector<Index> find_heads(const ChainNodes &rule, DofSet &joints, const Index *positions);
  ChainFactors<Number> factors();

  Backend *backend;
  Index lanes;
  /// Until the joints are placed.
  std::vector<Chain> host_chains;
  Buffer<Chain> chains;
  Buffer<Index> node_positions;
  Buffer<Number> inverse_pivots, onward, to_joint, partial;
};
} // namespace lobatto::internal
