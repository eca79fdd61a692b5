#pragma once

// Elimination of the chains of a network, which run between its joints. One thread takes a chain.

#include "backend/portable/dof_set_view.h"
#include "backend/portable/network_view.h"
#include "backend/portable/reduction.h"

namespace lobatto::internal
{
/// Which nodes are in chains.
struct ChainNodes
{
  NetworkView network;
  DofSetView joints;
  /// Whether a node with no link is a chain, or is left out.
  bool takes_singles;

  bool continues(const Index node) const { return node != no_index && !joints.contains(node); }

  bool contains(const Index node) const
  {
    return continues(node) &&
           (takes_singles || network.conductance(node, 0) > 0 || network.conductance(node, 1) > 0);
  }

  /// Of an end of a chain: the side that leads out of it.
  int outward(const Index end) const { return continues(network.neighbour(end, 0)) ? 1 : 0; }

  /// Moves one node on.
  void step(Index &previous, Index &node) const
  {
    const Index next = network.neighbour(node, network.onward(node, previous));
    previous = node;
    node = next;
  }
};

/// Walks from each end. The lower end is the chain's head, and gets its length.
struct TraceChains
{
  ChainNodes nodes;
  Page *heads, *visited;
  Index *lengths, *second_nodes;

  void operator()(const Size i) const
  {
    const auto start = Index(i);
    if (!nodes.contains(start))
      return;
    const int outward = nodes.outward(start);
    if (nodes.continues(nodes.network.neighbour(start, outward)))
      return;
    Index previous = start, node = nodes.network.neighbour(start, 1 - outward), length = 1;
    const Index second = nodes.continues(node) ? node : start;
    set_bit_atomically(visited, start, true);
    for (; nodes.continues(node); ++length, nodes.step(previous, node))
      set_bit_atomically(visited, node, true);
    if (previous < start)
      return;
    set_bit_atomically(heads, start, true);
    lengths[start] = length;
    second_nodes[start] = second;
  }
};

/// What no walk from an end has visited is on a ring. Finds the lowest node of each.
struct FindRings
{
  ChainNodes nodes;
  DofSetView visited;
  Page *lowest;

  void operator()(const Size i) const
  {
    const auto start = Index(i);
    if (!nodes.contains(start) || visited.contains(start))
      return;
    // Walking both ways, most nodes soon meet a lower one.
    Index previous[2] = {start, start};
    Index node[2] = {nodes.network.neighbour(start, 0), nodes.network.neighbour(start, 1)};
    while (node[0] > start && node[1] > start)
      for (int way = 0; way < 2; ++way)
        nodes.step(previous[way], node[way]);
    if (node[0] == start)
      set_bit_atomically(lowest, start, true);
  }
};

/// Chains of similar length lie side by side, so that a warp's threads read neighbouring numbers.
struct Chain
{
  /// Of its first node, in the arrays of `ChainFactors`. The others follow `lanes` apart.
  Size first;
  Index length;
  /// The numbers of the joints before and after it, or `no_index`.
  Index joints[2];
};

/// For each node of the chains. With y the right-hand side after the forward sweep,
///
///     x_k = inverse_pivot_k y_k + onward_k x_{k+1} + backward_k x_{joint before}
template <typename Number>
struct ChainFactors
{
  Chain *chains;
  Index lanes;
  /// Where the node is in a vector.
  Index *positions;
  Number *inverse_pivots, *onward;
  /// Null if there are no joints.
  Number *backward;
  /// The first term, between the sweeps.
  Number *partial;
};

template <typename Number>
struct FactoriseChains
{
  ChainNodes nodes;
  const Index *heads;
  /// By node. Null for the node itself.
  const Index *positions;
  ChainFactors<Number> factors;
  CondensedChain *condensed;

  void operator()(const Size c) const
  {
    // A line with less ground would magnify the product's round-off beyond its true values.
    constexpr double least_ground = sizeof(Number) == sizeof(float) ? 1e-5 : 1e-13;
    constexpr double negligible = 1e-12; // which keeps denormals out of the sweeps
    const NetworkView &network = nodes.network;
    const Chain chain = factors.chains[c];
    Index node = heads[c];
    int side = 1 - nodes.outward(node);
    const Index before = network.neighbour(node, 1 - side);
    double to_joint = network.conductance(node, 1 - side), ground = 0, joint_ground = 0;
    for (Index k = 0; k < chain.length; ++k) {
      const Size at = chain.first + Size(k) * factors.lanes;
      const double to_next = network.conductance(node, side);
      ground += network.ground[node] + least_ground * to_next;
      const double pivot = to_joint + ground + to_next, inverse = pivot > 0 ? 1 / pivot : 0;
      const double onward = to_next * inverse, backward = to_joint * inverse;
      factors.positions[at] = positions != nullptr ? positions[node] : node;
      factors.inverse_pivots[at] = static_cast<Number>(inverse);
      factors.onward[at] = static_cast<Number>(onward);
      if (factors.backward != nullptr)
        factors.backward[at] = static_cast<Number>(backward > negligible ? backward : 0);
      joint_ground += backward * ground;
      to_joint *= onward;
      ground *= onward;
      const Index next = network.neighbour(node, side);
      if (k + 1 < chain.length)
        side = network.onward(next, node);
      node = next;
    }
    condensed[c] = {{before, node, to_joint}, joint_ground, ground};
  }
};

/// The two sweeps, in place. Loads come in batches, since they do not wait for the recurrence.
template <typename Number, bool forward, bool backward>
struct SweepChains
{
#ifdef __CUDACC_RTC__
  static constexpr Index batch = 16;
#else
  static constexpr Index batch = 4;
#endif

  ChainFactors<Number> factors;
  Number *x, *joints;

  void operator()(const Size c) const
  {
    const Chain chain = factors.chains[c];
    if constexpr (forward)
      sweep_forward(chain);
    if constexpr (backward)
      sweep_backward(chain);
  }

private:
  /// Beyond the end a batch reads the last node again, so that no load hides behind a branch.
  Size place(const Chain &chain, const Index k) const
  {
    return chain.first + Size(k < chain.length ? k : chain.length - 1) * factors.lanes;
  }

  void sweep_forward(const Chain &chain) const
  {
    const bool has_joint = !backward && chain.joints[0] != no_index;
    Number carried = 0, to_joint = 0;
    for (Index first = 0; first < chain.length; first += batch) {
      Number rhs[batch], onward[batch], inverse_pivots[batch], weights[batch];
      LOBATTO_UNROLL
      for (Index k = 0; k < batch; ++k) {
        const Size at = place(chain, first + k);
        rhs[k] = x[factors.positions[at]];
        onward[k] = factors.onward[at];
        inverse_pivots[k] = factors.inverse_pivots[at];
        weights[k] = has_joint ? factors.backward[at] : 0;
      }
      LOBATTO_UNROLL
      for (Index k = 0; k < batch; ++k)
        if (first + k < chain.length) {
          const Number y = rhs[k] + carried;
          factors.partial[place(chain, first + k)] = inverse_pivots[k] * y;
          carried = onward[k] * y;
          to_joint += weights[k] * y;
        }
    }
    if (has_joint)
      atomic_add(joints + chain.joints[0], to_joint);
    if (!backward && chain.joints[1] != no_index)
      atomic_add(joints + chain.joints[1], carried);
  }

  void sweep_backward(const Chain &chain) const
  {
    const bool has_joint = !forward && chain.joints[0] != no_index;
    const Number at_joint = has_joint ? joints[chain.joints[0]] : 0;
    Number next = !forward && chain.joints[1] != no_index ? joints[chain.joints[1]] : 0;
    for (Index done = 0; done < chain.length; done += batch) {
      Number known[batch], onward[batch];
      Index positions[batch];
      LOBATTO_UNROLL
      for (Index k = 0; k < batch; ++k) {
        const Size at = place(chain, chain.length - 1 - done - k);
        known[k] = factors.partial[at] + (has_joint ? factors.backward[at] * at_joint : 0);
        onward[k] = factors.onward[at];
        positions[k] = factors.positions[at];
      }
      LOBATTO_UNROLL
      for (Index k = 0; k < batch; ++k)
        if (done + k < chain.length)
          x[positions[k]] = next = known[k] + onward[k] * next;
    }
  }
};
} // namespace lobatto::internal
