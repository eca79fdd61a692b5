#pragma once

#include "mesh/mesh.h"
#include "space/numbering.h"

#include <vector>

namespace lobatto::internal
{
/// For each cell its widths, if it may join a brick; otherwise zeros. On a user's mesh they depend
/// on the triangulation alone, so that all spaces of a DoFHandler order their vectors alike.
using BrickWidths = std::vector<std::array<double, 3>>;

/// Uniformly refined blocks of Cartesian cells, all of one size.
struct BrickGroup
{
  int generations;
  /// The first of each brick's cells, which are consecutive.
  std::vector<Index> first_cells;
  /// The position of the inner DoFs, [brick][component][inner node].
  Index first_inner = 0;
  /// [brick][component][shell node], until a `Restriction` has made its lists of them.
  std::vector<Index> shell_dofs;

  int cells_per_side() const { return 1 << generations; }
  Index n_cells(const int dim) const { return 1U << (dim * generations); }
};

/// The order of a vector's entries: the inner DoFs of cells outside bricks, the inner DoFs of
/// bricks, then the DoFs that are shared, as the cells reach them. It does not depend on the
/// constraints.
struct DofOrder
{
  DofOrder(const Mesh &mesh, int degree, const Numbering &numbering,
           const BrickWidths &brick_widths);

  /// For each owned DoF.
  std::vector<Index> positions;
  /// Where the first two parts end.
  Index end_of_cell_interiors = 0;
  Index end_of_brick_interiors = 0;

  std::vector<BrickGroup> bricks;
  std::vector<bool> in_brick;
};
} // namespace lobatto::internal
