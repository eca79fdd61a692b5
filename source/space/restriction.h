#pragma once

#include "algebra/ghost_exchange.h"
#include "algebra/vector_layout.h"
#include "backend/elementwise/constraint_entries.h"
#include "space/brick_batches.h"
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
  ConstraintRows rows() const { return {starts.data(), positions.data(), weights.data()}; }

  // Compressed rows, by slot, on both sides.
  std::vector<Size> host_starts = {0};
  std::vector<Index> host_positions;
  std::vector<double> host_weights;
  Buffer<Size> starts;
  Buffer<Index> positions;
  Buffer<double> weights;
};

struct Restriction;

/// Of a `BrickGroup`.
struct BrickLists
{
  Buffer<Index> shells;
  /// Empty if none hangs.
  Buffer<FamilyMask> masks;
};

/// Some of a group's bricks, as a kernel finds them.
class BrickSelection
{
public:
  /// `numbers` ascend.
  BrickSelection(const Restriction &restriction, Size group, bool hanging,
                 const std::vector<Index> &numbers);

  /// The lists and picks of `count` bricks, from the `offset`-th on.
  template <typename Work>
  void describe(const Index offset, const Index count, Work &work) const
  {
    work.lists.n_elements = count;
    work.lists.indices = shells;
    work.lists.masks = nullptr;
    work.bricks = picks;
    work.bricks.first += offset;
    if (picks.numbers != nullptr)
      work.bricks.numbers += offset;
  }

  BrickPicks picks;

private:
  Buffer<Index> device_numbers;
  const Index *shells;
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

  /// The `Destination::n_exclusive` for a batch of cells.
  Index n_exclusive(const Batch &batch) const
  {
    return batch.shares_interior || batch.brick_batch != 0 ? 0 : end_of_exclusive;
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
  /// The positions below are named by one cell each, unless that `shares_interior`.
  Index end_of_exclusive = 0;

  std::shared_ptr<const ElementSet> cells;

  /// By group of `order.bricks`.
  std::vector<BrickLists> bricks;
  /// Without the bricks that the mapping or the constraints rule out.
  std::vector<BrickBatch> brick_batches;
  /// The interiors of those, and of single cells that something ties to others.
  std::vector<PositionRange> shared_interiors;
};
} // namespace lobatto::internal
