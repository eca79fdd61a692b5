#pragma once

#include "algebra/dof_table.h"

#include <numeric>
#include <vector>

namespace lobatto::internal
{
/// Items that are joined into groups. The first item of a group stands for it.
class DisjointSets
{
public:
  explicit DisjointSets(const Index n) : parents(n)
  {
    std::iota(parents.begin(), parents.end(), 0);
  }

  Index first_of(Index item)
  {
    while (parents[item] != item)
      item = parents[item] = parents[parents[item]];
    return item;
  }

  /// Returns whether they were apart.
  bool join(const Index a, const Index b)
  {
    const Index of_a = first_of(a), of_b = first_of(b);
    parents[std::max(of_a, of_b)] = std::min(of_a, of_b);
    return of_a != of_b;
  }

private:
  std::vector<Index> parents;
};

/// One DoF of a connected set, which all ranks agree on. The choice is pseudo-random, so that the
/// owners get equal shares of the sets.
struct Representative
{
  GlobalIndex name;
  std::int64_t owner;
};

/// Joins groups of DoFs over the ranks that share some of their DoFs. Item k of `groups` is DoF
/// `members[k]`; these ascend, and include all that are shared. Returns the result for each item.
/// Collective.
std::vector<Representative>
connect_across_ranks(const DofTable &dofs, const std::vector<Index> &members, DisjointSets &groups);
} // namespace lobatto::internal
