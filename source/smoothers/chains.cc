#include "smoothers/chains.h"

#include "algebra/ghost_exchange.h"
#include "backend/loops.h"

#include <numeric>

namespace lobatto::internal
{
template <typename Number>
Chains<Number>::Chains(Backend &device, const NetworkView &network, DofSet &joints,
                       const Index *positions, const bool takes_singles,
                       std::vector<CondensedChain> &condensed)
    : backend(&device), lanes(device.gpu() != nullptr ? 32 : 1)
{
  ChainNodes rule{network, {}, takes_singles};
  const Buffer<Index> heads(device, find_heads(rule, joints, positions));
  Size n_slots = 0;
  for (Size c = 0; c < host_chains.size(); ++c) {
    host_chains[c].first = c % lanes == 0 ? n_slots : host_chains[c - 1].first + 1;
    n_slots += c % lanes == 0 ? Size(host_chains[c].length) * lanes : 0;
    n_nodes += host_chains[c].length;
  }
  chains = Buffer<Chain>(device, host_chains);
  node_positions = Buffer<Index>(device, n_slots);
  for (Buffer<Number> *array : {&inverse_pivots, &onward, &partial})
    *array = Buffer<Number>(device, n_slots);
  to_joint = Buffer<Number>(device, joints.empty() ? 0 : n_slots);

  const DeviceDofSet device_joints(device, joints);
  rule.joints = device_joints.view;
  Buffer<CondensedChain> results(device, chains.size());
  for_each(device, chains.size(),
           FactoriseChains<Number>{rule, heads.data(), positions, factors(), results.data()});
  condensed = results.download();
  bool has_joints = false;
  for (Size c = 0; c < condensed.size(); ++c) {
    host_chains[c].joints[0] = condensed[c].edge.a;
    host_chains[c].joints[1] = condensed[c].edge.b;
    has_joints = has_joints || condensed[c].edge.a != no_index || condensed[c].edge.b != no_index;
  }
  if (!has_joints)
    to_joint = {};
}

/// Longest first, and then in the order of memory. It sets the chains' lengths.
template <typename Number>
std::vector<Index> Chains<Number>::find_heads(const ChainNodes &rule, DofSet &joints,
                                              const Index *positions)
{
  const Index n = rule.network.n_nodes;
  Buffer<Index> all_lengths(*backend, n), second_nodes(*backend, n);
  DofSet heads;
  for (bool has_rings = true; has_rings;) {
    heads = DofSet(n);
    DofSet rings(n);
    {
      const DeviceDofSet device_joints(*backend, joints);
      const ChainNodes nodes{rule.network, device_joints.view, rule.takes_singles};
      const OnDevice head_pages(*backend, heads.pages), ring_pages(*backend, rings.pages);
      auto visited = Buffer<Page>::zeros(*backend, heads.pages.size());
      for_each(*backend, n,
               TraceChains{nodes, head_pages.data(), visited.data(), all_lengths.data(),
                           second_nodes.data()});
      for_each(
          *backend, n,
          FindRings{nodes, {visited.data(), Index(visited.size()), nullptr}, ring_pages.data()});
      head_pages.download();
      ring_pages.download();
    }
    has_rings = !rings.empty();
    rings.for_each([&](const Index node) { joints.insert(node); });
  }

  const std::vector<Index> nodes = heads.all(),
                           lengths = entries_at(*backend, all_lengths.data(), nodes);
  // An end often lies on a face, whose DoFs are ordered otherwise than those behind it.
  std::vector<Index> keys = entries_at(*backend, second_nodes.data(), nodes), order(nodes.size());
  if (positions != nullptr)
    keys = entries_at(*backend, positions, keys);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](const Index a, const Index b) {
    return std::pair(lengths[b], keys[a]) < std::pair(lengths[a], keys[b]);
  });
  for (Index &entry : order) {
    host_chains.push_back({0, lengths[entry], {}});
    entry = nodes[entry];
  }
  return order;
}

template <typename Number>
void Chains<Number>::place_joints(const std::function<Index(Index)> &place_of)
{
  for (Chain &chain : host_chains)
    for (Index &joint : chain.joints)
      joint = joint != no_index ? place_of(joint) : no_index;
  chains = Buffer<Chain>(*backend, std::exchange(host_chains, {}));
}

template <typename Number>
ChainFactors<Number> Chains<Number>::factors()
{
  return {chains.data(),         lanes,         node_positions.data(),
          inverse_pivots.data(), onward.data(), to_joint.size() > 0 ? to_joint.data() : nullptr,
          partial.data()};
}

// With no joints, one launch makes both sweeps.

template <typename Number>
void Chains<Number>::forward(Number *x, Number *joints)
{
  if (to_joint.size() == 0)
    for_each(*backend, chains.size(), SweepChains<Number, true, true>{factors(), x, nullptr});
  else
    for_each(*backend, chains.size(), SweepChains<Number, true, false>{factors(), x, joints});
}

template <typename Number>
void Chains<Number>::backward(Number *x, Number *joints)
{
  if (to_joint.size() > 0)
    for_each(*backend, chains.size(), SweepChains<Number, false, true>{factors(), x, joints});
}

template class Chains<float>;
template class Chains<double>;
} // namespace lobatto::internal
