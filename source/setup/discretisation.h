#pragma once

#include "base/basis.h"
#include "setup/cell_shapes.h"
#include "setup/lines.h"

#include <cstdint>
#include <vector>

namespace lobatto::internal
{
/// A cell's place in the forest of refinements, which is the same on any number of ranks. A cell of
/// anisotropic refinement starts a tree of its own.
struct TreePosition
{
  std::uint64_t root = 0;
  /// The child numbers from the root down, `dim` bits each, the last one lowest.
  std::uint64_t path = 0;
  int depth = 0;

  int child_number(const int dim) const { return static_cast<int>(path % (1U << dim)); }

  TreePosition ancestor(const int dim, const int generations) const
  {
    return {root, path >> (dim * generations), depth - generations};
  }

  std::uint64_t hash() const { return scramble(scramble(root + depth) ^ path); }
};

/// Whether the cells from `first` on are all the descendants of one cell, `generations` below it.
inline bool starts_uniform_block(const std::vector<TreePosition> &tree, const int dim,
                                 const Size first, const int generations)
{
  const Size count = Size(1) << (dim * generations);
  if (tree[first].depth < generations || tree[first].path % count != 0 ||
      first + count > tree.size())
    return false;
  for (Size k = 1; k < count; ++k)
    if (const TreePosition &cell = tree[first + k]; cell.root != tree[first].root ||
                                                    cell.depth != tree[first].depth ||
                                                    cell.path != tree[first].path + k)
      return false;
  return true;
}

/// One rank's part of a finite-element space, as plain arrays that no back end has shaped yet. It
/// comes from deal.II, or from coarsening another one.
struct Discretisation
{
  int dim = 1;
  Index n_components = 1;
  Basis basis;

  /// The locally owned cells, depth first.
  std::vector<TreePosition> tree;
  CellShapes shapes;

  /// For each cell its widths, if it may join a brick; otherwise zeros. On a user's mesh they
  /// depend on the triangulation alone, so that all spaces of a DoFHandler order their vectors
  /// alike.
  std::vector<std::array<double, 3>> brick_widths;

  /// The DoFs of the cells, and the masters of their constraints.
  DofTable dofs;
  /// [cell][component][node], x fastest.
  std::vector<Index> cell_dofs;
  /// Closed.
  Lines constraints;

  Index n_cells() const { return static_cast<Index>(tree.size()); }
  Size n_nodes() const { return power(basis.n_nodes(), dim); }
  Size n_cell_dofs() const { return n_components * n_nodes(); }

  const Index *list(const Size cell, const Size component = 0) const
  {
    return &cell_dofs[(cell * n_components + component) * n_nodes()];
  }
};
} // namespace lobatto::internal
