#pragma once

#include "mesh/mesh.h"

#include <vector>

namespace lobatto::internal
{
/// Uniformly refined blocks of cells, all of one size.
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

/// Which bricks a cell may join. On a user's mesh this depends on the triangulation alone, so that
/// all spaces of a DoFHandler order their vectors alike.
struct BrickRole
{
  bool is_box : 1;
  bool hangs : 1;
  /// It follows a manifold, or is curved. Such cells stream their geometry faster one by one.
  bool may_be_curved : 1;
};

using BrickRoles = HostArray<BrickRole>;

/// Smallest first. On a GPU, a size of which the mesh could not have `min_count` is left out,
/// unless it is the smallest.
std::vector<BrickGroup> find_bricks(const Mesh &mesh, int degree, Index n_components,
                                    const BrickRoles &roles, Index min_count = 0);

/// Where the nodes of a brick are in the lists of its cells, [component][node].
struct BrickNodes
{
  BrickNodes(int dim, int degree, Index n_components, const BrickGroup &group);

  std::vector<Index> inner, shell;
  /// Both, x fastest.
  std::vector<Index> all;
};
} // namespace lobatto::internal
