#pragma once

#include "algebra/ghost_exchange.h"
#include "algebra/vector_layout.h"
#include "space/dof_order.h"
#include "space/element_set.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
/// Constraints that no index list or mask expresses. Each has a slot in the halo, after the ghosts,
/// which holds the value of its combination.
struct GeneralConstraints
{
  GeneralConstraints() = default;

  /// The slots of `dofs`, in their order.
  GeneralConstraints(const Numbering &numbering, const DofSet &dofs,
                     const Buffer<Index> &positions_of_dofs);

  Size size() const { return host_starts.size() - 1; }

  // Compressed rows, by slot, on both sides.
  std::vector<Size> host_starts = {0};
  std::vector<Index> host_positions;
  std::vector<double> host_weights;
  Buffer<Size> starts;
  Buffer<Index> positions;
  Buffer<double> weights;
};

/// The shell lists of a `BrickGroup`.
struct BrickLists
{
  Buffer<Index> shells;
  /// Consecutive bricks; `first` counts bricks.
  std::vector<Batch> batches;
};

/// The way from one field's vectors to the nodes of its cells and bricks.
///
/// Kernels name a DoF by its "position": owned entries in the order of `DofOrder`, then ghosts,
/// then the slots of general constraints.
struct Restriction
{
  /// `numbering` must outlive the object. Collective.
  Restriction(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
              std::vector<BrickGroup> groups, std::optional<OwnedNames> user_owned);
  Restriction(const Restriction &) = delete;
  Restriction &operator=(const Restriction &) = delete;
  ~Restriction() = default;

  Index n_owned() const { return layout->n_owned; }
  Index first_slot() const { return n_owned() + ghost_plan.n_ghosts; }

  /// Calls `visit(position, weight)` for the free DoFs behind an entry of an index list.
  template <typename Visit>
  void for_each_master(const Index index, const Visit &visit) const
  {
    if (index < first_slot())
      visit(index, 1.);
    else if (index != no_index)
      for (Size k = general.host_starts[index - first_slot()];
           k < general.host_starts[index - first_slot() + 1]; ++k)
        visit(general.host_positions[k], general.host_weights[k]);
  }

  /// For each DoF of the numbering.
  const Buffer<Index> &positions() const { return layout->positions; }

  DofOrder order;
  Layout layout;
  GhostPlan ghost_plan;
  GeneralConstraints general;
  /// For each owned position.
  Buffer<unsigned char> is_constrained;
  GlobalIndex n_unknowns = 0;

  std::shared_ptr<const ElementSet> cells;
  /// The positions below this are touched by one cell each.
  Index n_cell_exclusive = 0;

  /// By group of `order.bricks`. Empty if the mapping or the constraints rule bricks out.
  std::vector<BrickLists> bricks;
};
} // namespace lobatto::internal
