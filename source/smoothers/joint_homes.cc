#include "smoothers/joint_homes.h"

#include "algebra/components.h"

#include <unordered_map>

namespace lobatto::internal
{
namespace
{
struct TravellingJoint
{
  GlobalIndex name;
  double ground;
  /// Its masters follow those of the joint before.
  Size n_masters;
};

/// By rank. Nodes are numbered within each message.
struct JointMail
{
  std::vector<std::vector<TravellingJoint>> joints;
  std::vector<std::vector<Edge>> edges;
  std::vector<Combination> masters;
};

std::vector<Representative> find_homes(const DofTable &dofs, const std::vector<Index> &members,
                                       const JointNetwork &own)
{
  DisjointSets parts(own.size());
  for (const Edge &edge : own.edges)
    parts.join(edge.a, edge.b);
  for (Index node = 0; node < own.size(); ++node)
    for (const Summand master : own.rows.of(node))
      parts.join(node, master.dof);
  return connect_across_ranks(dofs, members, parts);
}

/// Returns the network's number for each joint of each message.
DofTable::ByRank unpack(const JointMail &mail, JointNetwork &network)
{
  std::unordered_map<GlobalIndex, Index> by_name;
  DofTable::ByRank numbers(mail.joints.size());
  for (Size rank = 0; rank < numbers.size(); ++rank) {
    std::vector<Index> &nodes = numbers[rank];
    for (const TravellingJoint &joint : mail.joints[rank]) {
      nodes.push_back(by_name.try_emplace(joint.name, network.size()).first->second);
      network.ground.resize(by_name.size());
      network.ground[nodes.back()] += joint.ground;
    }
    for (const Edge &edge : mail.edges[rank])
      network.edges.push_back({nodes[edge.a], nodes[edge.b], edge.conductance});
    const Summand *masters = mail.masters[rank].data();
    for (Size k = 0; k < nodes.size(); masters += mail.joints[rank][k++].n_masters)
      if (const Size n = mail.joints[rank][k].n_masters; n > 0 && !network.rows.has(nodes[k]))
        network.rows.set(nodes[k], n, [&](const Size m) {
          return Summand{nodes[masters[m].dof], masters[m].weight};
        });
  }
  return numbers;
}
} // namespace

JointHomes::JointHomes(Backend &backend, const DofTable &dofs, const std::vector<Index> &members,
                       const JointNetwork &own)
    : places(own.size())
{
  const Communicator &ranks = dofs.communicator();
  if (ranks.storing_ranks().size() == 1) {
    network = own;
    std::iota(places.begin(), places.end(), 0);
    return;
  }
  const std::vector<Representative> homes = find_homes(dofs, members, own);
  const Size n_ranks = ranks.size();
  JointMail mail;
  mail.joints.resize(n_ranks);
  mail.edges.resize(n_ranks);
  mail.masters.resize(n_ranks);
  for (Index node = 0; node < own.size(); ++node) {
    std::vector<TravellingJoint> &joints = mail.joints[homes[node].owner];
    places[node] = static_cast<Index>(joints.size());
    joints.push_back({dofs.name(members[node]), own.ground[node], own.rows.of(node).size()});
  }
  for (Index node = 0; node < own.size(); ++node)
    for (const Summand master : own.rows.of(node))
      mail.masters[homes[node].owner].push_back({places[master.dof], master.weight});
  for (const Edge &edge : own.edges)
    mail.edges[homes[edge.a].owner].push_back({places[edge.a], places[edge.b], edge.conductance});

  DofTable::ByRank readers = unpack(
      {ranks.exchange(mail.joints), ranks.exchange(mail.edges), ranks.exchange(mail.masters)},
      network);
  const std::vector<Index> at_home = std::exchange(readers[ranks.rank()], {});
  std::vector<Index> n_ghosts_from(n_ranks), first_ghosts(n_ranks);
  for (Size rank = 0; rank < n_ranks; ++rank)
    n_ghosts_from[rank] = int(rank) == ranks.rank() ? 0 : Index(mail.joints[rank].size());
  std::exclusive_scan(n_ghosts_from.begin(), n_ghosts_from.end(), first_ghosts.begin(),
                      network.size());
  for (Index node = 0; node < own.size(); ++node)
    places[node] = homes[node].owner == ranks.rank()
                       ? at_home[places[node]]
                       : first_ghosts[homes[node].owner] + places[node];
  ranks.agree([&] { plan = GhostPlan(backend, n_ghosts_from, readers); });
}
} // namespace lobatto::internal
