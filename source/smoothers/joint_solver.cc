#include "smoothers/joint_solver.h"

#include "backend/elementwise/constraint_entries.h"
#include "backend/loops.h"

namespace lobatto::internal
{
namespace
{
std::vector<int> count_edges(const JointNetwork &network)
{
  std::vector<int> degrees(network.size());
  for (const Edge &edge : network.edges)
    for (const Index node : {edge.a, edge.b})
      ++degrees[node];
  return degrees;
}

/// The nodes that must stay for now, and those that are gone.
DofSet find_joints(const JointNetwork &network, const DofSet &remaining)
{
  const std::vector<int> degrees = count_edges(network);
  DofSet joints(network.size());
  for (Index node = 0; node < network.size(); ++node) {
    if (!remaining.contains(node) || network.rows.has(node) || degrees[node] > 2)
      joints.insert(node);
    if (remaining.contains(node))
      for (const Summand master : network.rows.of(node))
        joints.insert(master.dof);
  }
  return joints;
}

/// Joints get no links.
DeviceNetwork upload(Backend &backend, const JointNetwork &network, const DofSet &joints)
{
  const Size n = network.size();
  std::vector<Index> links(2 * n);
  std::vector<double> conductances(2 * n);
  for (const Edge &edge : network.edges)
    for (const auto &[node, other] : {std::pair(edge.a, edge.b), std::pair(edge.b, edge.a)})
      if (!joints.contains(node)) {
        const Size slot = conductances[node] > 0 ? n + node : node;
        links[slot] = other;
        conductances[slot] = edge.conductance;
      }
  return {{backend, links}, {backend, conductances}, {backend, network.ground}};
}
} // namespace

template <typename Number>
JointSolver<Number>::JointSolver(Backend &backend, JointNetwork network) : backend(backend)
{
  using Urgency = JointNetwork::Urgency;
  DofSet remaining(network.size());
  for (Index node = 0; node < network.size(); ++node)
    remaining.insert(node);
  for (Urgency urgency = Urgency::none; !remaining.empty();) {
    network.simplify();
    Round round;
    const bool has_routed = network.route(urgency);
    const bool has_retired = retire_dependents(network, remaining, round);
    const bool has_eliminated = eliminate_chains(network, remaining, round);
    if (has_retired || has_eliminated)
      rounds.push_back(std::move(round));
    urgency = has_routed || has_retired || has_eliminated ? Urgency::none
              : urgency == Urgency::none                  ? Urgency::between_dependents
                                                          : Urgency::all;
  }
}

template <typename Number>
bool JointSolver<Number>::retire_dependents(JointNetwork &network, DofSet &remaining,
                                            Round &round) const
{
  const std::vector<int> degrees = count_edges(network);
  std::vector<Index> nodes, masters;
  std::vector<Size> starts = {0};
  std::vector<double> weights;
  network.rows.present().for_each([&](const Index node) {
    if (!remaining.contains(node) || degrees[node] > 0)
      return;
    remaining.erase(node);
    network.lump_ground(node);
    nodes.push_back(node);
    for (const Summand master : network.rows.of(node)) {
      masters.push_back(master.dof);
      weights.push_back(master.weight);
    }
    starts.push_back(masters.size());
  });
  round.dependents = {backend, nodes};
  round.masters = {backend, masters};
  round.starts = {backend, starts};
  round.weights = {backend, weights};
  return !nodes.empty();
}

template <typename Number>
bool JointSolver<Number>::eliminate_chains(JointNetwork &network, DofSet &remaining,
                                           Round &round) const
{
  DofSet joints = find_joints(network, remaining);
  if (joints.count_below(network.size()) == network.size())
    return false;
  std::vector<CondensedChain> condensed;
  Chains<Number> &chains = round.chains.emplace(backend, upload(backend, network, joints).view(),
                                                joints, nullptr, true, condensed);
  chains.place_joints([](const Index node) { return node; });

  for (Index node = 0; node < network.size(); ++node)
    if (!joints.contains(node))
      remaining.erase(node);
  network.edges.erase(std::remove_if(network.edges.begin(), network.edges.end(),
                                     [&](const Edge &edge) {
                                       return !joints.contains(edge.a) || !joints.contains(edge.b);
                                     }),
                      network.edges.end());
  for (const CondensedChain &chain : condensed)
    network.add(chain);
  return true;
}

template <typename Number>
void JointSolver<Number>::solve(Number *x)
{
  const auto follow_rows = [&](const Round &round, const bool to_masters) {
    for_each(backend, round.dependents.size(),
             FollowRows<Number>{{round.starts.data(), round.masters.data(), round.weights.data()},
                                round.dependents.data(),
                                x,
                                to_masters});
  };
  for (Round &round : rounds) {
    follow_rows(round, true);
    if (round.chains)
      round.chains->forward(x, x);
  }
  for (auto round = rounds.rbegin(); round != rounds.rend(); ++round) {
    if (round->chains)
      round->chains->backward(x, x);
    follow_rows(*round, false);
  }
}

template class JointSolver<float>;
template class JointSolver<double>;
} // namespace lobatto::internal
