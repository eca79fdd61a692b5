#pragma once

#include "space/bricks.h"
#include "space/numbering.h"

#include <vector>

namespace lobatto::internal
{
/// The first position and the one after the last.
using PositionRange = std::pair<Index, Index>;

/// The order of a vector's entries: the inner DoFs of cells outside bricks, the inner DoFs of
/// bricks, then the DoFs that are shared, as the cells reach them. It does not depend on the
/// constraints.
struct DofOrder
{
  DofOrder() = default;

  /// `positions` gets those of the owned DoFs, with room for those of the ghosts.
  DofOrder(const Mesh &mesh, int degree, const Numbering &numbering, std::vector<BrickGroup> groups,
           Buffer<Index> &positions);

  /// Only for a group that ends before `lowest_repeated`.
  PositionRange brick_interior(const Size group, const Index brick) const
  {
    const auto size = static_cast<Index>(brick_nodes[group].inner.size());
    return {bricks[group].first_inner + brick * size,
            bricks[group].first_inner + (brick + 1) * size};
  }

  /// Where the second part ends.
  Index end_of_brick_interiors = 0;
  /// The lowest position in those that more than one node names. A coarse level has such where a
  /// user has set two inner DoFs equal.
  Index lowest_repeated = no_index;

  /// The cells outside bricks.
  std::vector<Index> single_cells;
  std::vector<BrickGroup> bricks;
  /// For each group.
  std::vector<BrickNodes> brick_nodes;
};
} // namespace lobatto::internal
