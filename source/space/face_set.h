#pragma once

#include "algebra/ghost_exchange.h"
#include "backend/elementwise/on_demand/trace_entries.h"
#include "mesh/mesh.h"

namespace lobatto::internal
{
/// Faces of a discontinuous space on the device, and the way from its cells to their slots: see
/// `TraceLayout`. Nothing here communicates.
///
/// A cell writes the traces of its whole faces. Where a side is only a part of that, or runs
/// against nodes that are not mirrored, they go to an extra slot, from which the side is
/// interpolated.
class FaceSet
{
public:
  struct Pair
  {
    /// The inside and the outside. `no_index` for none, or for one on another rank.
    std::array<Index, 2> cells;
    std::array<unsigned char, 2> numbers;
    /// Of the outside.
    FaceMap map = {};
    /// Which has the missing cell, or else negative.
    int other_rank = -1;
  };

  /// Faces that two ranks share are in the same order on both.
  FaceSet(const Mesh &mesh, Communicator ranks, const Basis &basis, Index n_sides,
          std::vector<Pair> pairs);

  /// With one side.
  FaceSet(const Mesh &mesh, const Basis &basis, const std::vector<Face> &faces);

  Index slot(const Index face, const Index side) const
  {
    return order.places[face] * n_sides + side;
  }

  /// Follows those of the faces and the extra ones.
  Index empty_slot() const { return (order.n_places + n_split) * n_sides; }

  const Communicator ranks;
  const int dim;
  const Index n_sides;
  const std::vector<Pair> pairs;
  const std::shared_ptr<const DeviceGeometry> geometry;
  const ElementOrder &order = geometry->order;

  /// Of the cells that have a side here.
  Buffer<CellSides> cells;
  /// The outsides of the faces on the boundary.
  Buffer<Index> slots_without_cells;
  /// The cells' faces that have an extra slot.
  Index n_split = 0;
  /// Sorted by that slot. The second has the first of each slot, and last their number.
  Buffer<SplitSide> split_sides;
  Buffer<Index> first_split_sides;
};

/// Brings each rank the sides that others have of its faces. One exchange at a time is under way.
template <typename Number>
class SideExchange
{
public:
  /// `locate(slot, positions)` appends where a side's numbers are.
  SideExchange(const FaceSet &faces,
               const std::function<void(Index, std::vector<Index> &)> &locate);

  void start(const Number *array) { exchange->start_import(array); }
  void finish(Number *array);

private:
  Backend &backend;
  GhostPlan plan;
  std::optional<GhostExchange<Number>> exchange;
  Buffer<Number> arrivals;
  Buffer<Index> targets;
};
} // namespace lobatto::internal
