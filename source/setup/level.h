#pragma once

#include "backend/ghost_exchange.h"
#include "setup/discretisation.h"
#include "setup/dof_order.h"
#include "setup/element_set.h"
#include "setup/user_mesh.h"

#include <memory>
#include <optional>
#include <vector>

namespace lobatto::internal
{
class HangingMatcher;

/// Constraints that no index list or mask expresses. Each has a slot in the halo, after the ghosts,
/// which holds the value of its line.
struct GeneralConstraints
{
  /// By slot, in terms of positions.
  std::vector<Line> lines;

  // The same on the device, as compressed rows.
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

/// A discretisation on a device: what a `Space` is, and each level of multigrid.
///
/// Kernels name a DoF by its "position": owned entries in the order of `DofOrder`, then ghosts,
/// then the slots of general constraints.
struct Level
{
  /// Collective.
  Level(const Device &device, Discretisation discretisation, UserMesh user_mesh = {});
  Level(const Level &) = delete;
  Level &operator=(const Level &) = delete;
  ~Level() = default;

  Backend &backend() const { return layout->backend(); }
  const Communicator &communicator() const { return layout->communicator; }
  Index n_owned() const { return layout->n_owned; }
  Index first_slot() const { return n_owned() + ghost_plan.n_ghosts; }

  /// Throws if the user's mesh has changed.
  void require_current() const;

  /// Calls `visit(position, weight)` for the free DoFs behind an entry of an index list.
  template <typename Visit>
  void for_each_master(const Index index, const Visit &visit) const
  {
    if (index < first_slot())
      visit(index, 1.);
    else if (index != no_index)
      for (const Term &term : general.lines[index - first_slot()])
        visit(term.dof, term.weight);
  }

  /// The cells' lists with no constraint resolved, by place. Built on first use, which is
  /// collective.
  const Index *plain_indices() const;

  Discretisation space;
  UserMesh user;
  DofOrder order;
  /// For each DoF of `space`.
  std::vector<Index> positions;

  std::shared_ptr<const VectorLayout> layout;
  GhostPlan ghost_plan;
  GeneralConstraints general;
  /// For each owned position.
  Buffer<unsigned char> is_constrained;
  GlobalIndex n_unknowns = 0;

  ResolvedLists cell_lists;
  ElementSet cells;
  /// The positions below this are touched by one cell each.
  Index n_cell_exclusive = 0;

  /// By group of `order.bricks`. Empty if the mapping or the constraints rule bricks out.
  std::vector<BrickLists> bricks;

  /// Device memory.
  std::size_t bytes = 0;

private:
  void read_plain_list(Index cell, Index *indices) const;
  void resolve_constrained_cell(const HangingMatcher &matcher, Index cell, Index *indices);
  void resolve_cells();
  void resolve_bricks();
  Index position_or_slot(Index dof, Index direct);
  bool touches_halo(const Index *first, const Index *last) const;
  Index first_entangled_position(const DofTable::ByRank &requested) const;
  void upload_constraints();

  std::unordered_map<Index, Index> slots;
  mutable std::optional<Buffer<Index>> plain_lists;
};
} // namespace lobatto::internal
