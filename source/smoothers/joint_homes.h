#pragma once

#include "algebra/ghost_exchange.h"
#include "smoothers/joint_network.h"

namespace lobatto::internal
{
/// Each connected part of a network that spans ranks goes, whole, to one of them: its home.
struct JointHomes
{
  /// Node k of `own` is DoF `members[k]`, as in `connect_across_ranks`. The ranks' networks add
  /// up. Collective.
  JointHomes(Backend &backend, const DofTable &dofs, const std::vector<Index> &members,
             const JointNetwork &own);

  /// The parts that are at home here.
  JointNetwork network;
  /// For each node of `own`: its number in `network`, or beyond that, among the plan's ghosts.
  std::vector<Index> places;
  GhostPlan plan;
};
} // namespace lobatto::internal
