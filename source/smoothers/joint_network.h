#pragma once

#include "backend/portable/network_view.h"
#include "space/substitutions.h"

#include <vector>

namespace lobatto::internal
{
/// What is left of some lines between their pieces, on the host. Its nodes are free, or depend on
/// free ones as hanging nodes do.
struct JointNetwork
{
  Index size() const { return static_cast<Index>(ground.size()); }

  void add(const CondensedChain &chain);

  /// Merges parallel edges. A free node keeps its two strongest edges to other free ones, and the
  /// rest count as ground.
  void simplify();

  /// Which edges `route` must move, though it may have to cut a line for that.
  enum class Urgency { none, between_dependents, all };

  /// Replaces edges of dependent nodes with edges along the lines of their masters, whose energy
  /// is about the same. An edge waits if those lines are still in pieces. Returns whether any
  /// moved.
  bool route(Urgency urgency);

  /// Hands a dependent node's ground to its masters.
  void lump_ground(Index node);

  std::vector<double> ground;
  std::vector<Edge> edges;
  Substitutions rows;
};
} // namespace lobatto::internal
