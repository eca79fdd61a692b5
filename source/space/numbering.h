#pragma once

#include "space/substitutions.h"

#include <utility>
#include <vector>

namespace lobatto::internal
{
/// One field's DoFs on a mesh, as plain arrays that no back end has shaped yet. They come from
/// deal.II, or from coarsening another field.
struct Numbering
{
  /// Owned DoFs, and their values.
  using Inhomogeneities = std::vector<std::pair<Index, double>>;

  Size n_cell_dofs() const { return n_components * n_nodes; }

  const Index *list(const Size cell, const Size component = 0) const
  {
    return &cell_dofs[(cell * n_components + component) * n_nodes];
  }

  Index n_components = 1;
  /// Of a cell.
  Size n_nodes = 1;

  /// The DoFs of the cells, and the masters of their constraints.
  DofTable dofs = {};
  /// [cell][component][node], x fastest.
  std::vector<Index> cell_dofs = {};
  /// Closed and homogeneous.
  Substitutions constraints = {};
  Inhomogeneities inhomogeneities = {};
};
} // namespace lobatto::internal
