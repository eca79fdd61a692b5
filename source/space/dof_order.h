#pragma once

#include "space/bricks.h"
#include "space/numbering.h"

#include <vector>

namespace lobatto::internal
{
/// The order of a vector's entries: the inner DoFs of cells outside bricks, the inner DoFs of
/// bricks, then the DoFs that are shared, as the cells reach them. It does not depend on the
/// constraints.
struct DofOrder
{
  DofOrder() = default;

  /// `positions` gets those of the owned DoFs, with room for those of the ghosts.
  DofOrder(const Mesh &mesh, int degree, const Numbering &numbering, std::vector<BrickGroup> groups,
           Buffer<Index> &positions);

  /// Where the first two parts end.
  Index end_of_cell_interiors = 0;
  Index end_of_brick_interiors = 0;
  /// The lowest position in those that more than one node names. A coarse level has such where a
  /// user has set two inner DoFs equal.
  Index lowest_repeated = no_index;

  std::vector<BrickGroup> bricks;
  /// For each group.
  std::vector<BrickNodes> brick_nodes;
};
} // namespace lobatto::internal
