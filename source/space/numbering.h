#pragma once

#include "backend/elementwise/list_entries.h"
#include "base/basis.h"
#include "mesh/skeleton.h"
#include "space/substitutions.h"

#include <vector>

namespace lobatto::internal
{
/// A space's DoFs on a mesh, which come from deal.II or from another space. The lists
/// of the cells are on the device, and the host sees only those that constraints make it ask for.
/// Nothing here communicates.
struct Numbering
{
  Index n_cell_dofs() const { return list_width; }
  bool is_mixed() const { return !mixed_fields.empty(); }
  Index n_cells() const { return static_cast<Index>(cell_dofs.size() / n_cell_dofs()); }

  /// The whole lists of `cells`, which is on the device, or of all cells.
  ListView lists(const Index *cells = nullptr) const
  {
    return {cell_dofs.data(), n_cell_dofs(), cells, n_cell_dofs(), nullptr, nullptr};
  }

  HostArray<Index> download_lists(const std::vector<Index> &cells) const;

  /// Cells that together name each of `wanted` that any cell names. Ascending.
  std::vector<Index> cells_covering(DofSet wanted) const;

  /// The DoFs that the cells name.
  DofSet named_dofs() const;

  /// `on_device` is a view of `constraints`.
  HostArray<CellFlags> flag_cells(const SubstitutionsView &on_device, int degree) const;

  Backend *backend = nullptr;
  Index n_components = 1;
  /// Of a cell.
  Index n_nodes = 1;

  /// The DoFs of the cells, and the masters of their constraints.
  DofTable dofs = {};
  /// [cell][component][node], x fastest.
  Buffer<Index> cell_dofs = {};
  /// Closed and homogeneous.
  Substitutions constraints = {};

  /// Empty if all components have one continuous element. Otherwise `n_nodes` has no meaning, the
  /// lists are [cell][field][component][node], and modes that an element lacks are `no_index`.
  Fields mixed_fields = {};
  Index list_width = n_components * n_nodes;

  // Both are null unless the space is discontinuous: then all components have one such element, no
  // DoF is constrained, and terms on the faces couple the cells.
  std::shared_ptr<const Skeleton> skeleton = nullptr;
  /// Reads a continuous space on the user's cells, of this degree and so many components, with its
  /// hanging nodes and periodicity. Collective.
  std::function<Numbering(int, Index)> read_continuous = nullptr;
};

/// With no DoFs and no lists yet.
Numbering numbering_for(Backend &backend, const Fields &fields, int dim);
} // namespace lobatto::internal
