#pragma once

#include "mesh/mesh.h"

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// Uniformly refined blocks of Cartesian cells, all of one size.
struct BrickGroup
{
  int generations;
  /// The first of each brick's cells, which are consecutive.
  std::vector<Index> first_cells;
  /// The position of the inner DoFs, [brick][component][inner node].
  Index first_inner = 0;

  int cells_per_side() const { return 1 << generations; }
  Index n_cells(const int dim) const { return 1U << (dim * generations); }
};

/// For each cell its widths, if it may join a brick; otherwise zeros. On a user's mesh they depend
/// on the triangulation alone, so that all spaces of a DoFHandler order their vectors alike.
using BrickWidths = HostArray<std::array<double, 3>>;

/// Largest first. `widths(cell)` gives them, or null.
std::vector<BrickGroup> find_bricks(const Mesh &mesh, int degree,
                                    const std::function<const double *(Index)> &widths);

/// Whether the mapping leaves the bricks as the triangulation has them: equal Cartesian cells.
bool bricks_are_cartesian(const Mesh &mesh, const std::vector<BrickGroup> &groups);

/// Where the nodes of a brick are in the lists of its cells, [component][node].
struct BrickNodes
{
  BrickNodes(int dim, int degree, Index n_components, const BrickGroup &group);

  std::vector<Index> inner, shell;
};
} // namespace lobatto::internal
