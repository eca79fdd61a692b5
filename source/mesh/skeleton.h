#pragma once

#include "backend/portable/face_map.h"
#include "mesh/cell_gathering.h"

#include <map>

namespace lobatto::internal
{
/// A cell's part in a face. The face is a whole face of its inside cell, and has that one's
/// coordinates. So a cell with finer neighbours is the outside of several.
struct Side
{
  static constexpr int no_rank = -1;

  bool is_on_boundary() const { return other_rank == no_rank; }
  int number() const { return numbers[is_outside ? 1 : 0]; }
  FaceMap own_map() const { return is_outside ? map : FaceMap(); }

  /// Names the face on all ranks.
  std::uint64_t key;
  Index cell;
  /// Which has the other cell.
  int other_rank = no_rank;
  unsigned int boundary_id = 0;
  bool is_outside = false;
  /// Of the faces of both cells.
  std::array<unsigned char, 2> numbers = {};
  /// Of the outside.
  FaceMap map = {};
};

/// The sides of a rank's cells, and the faces that they form.
class Skeleton
{
public:
  /// `stored` is by side, as a `ShapeSampler` on its `axes_of_side` would give it.
  explicit Skeleton(HostArray<Side> sides, std::map<Size, FaceGeometry> stored = {});

  /// The inside and the outside. `no_index` for none, or for one on another rank.
  using Pair = std::array<Index, 2>;

  const Side &any_side(const Pair &face) const { return sides[face[face[0] != no_index ? 0 : 1]]; }

  /// On the hosts, where sides are in the order of their arrival. Collective.
  std::shared_ptr<const Skeleton> move(const CellGathering &gathering) const;

  const HostArray<Side> sides;
  /// Only of curved cells that are no polynomials.
  const std::map<Size, FaceGeometry> stored;
  /// In an order that all ranks agree on.
  HostArray<Pair> faces;
};

/// Of the cell, along which an axis of its face runs.
inline int axis_along_face(const int number, const int axis)
{
  return axis < number / 2 ? axis : axis + 1;
}

/// Where the tensor product of `points` on a face lies in a side's cell.
ShapeSampler::Axes axes_of_side(int dim, const Side &side, const std::vector<double> &points);

/// Sides at a tensor product of points, on the host. Stored ones serve their own points only.
class SideSampler
{
public:
  /// Both must outlive the object.
  SideSampler(const CellShapes &shapes, const Skeleton &skeleton, std::vector<double> points);

  /// In the face's order of points. The columns of the Jacobian are along the face's axes, and last
  /// along the cell's third one, outward. Valid until the next call.
  const FaceGeometry &operator()(Size side);

private:
  const CellShapes &shapes;
  const Skeleton &skeleton;
  std::vector<double> points;
  /// By face number and map.
  std::map<std::pair<int, int>, ShapeSampler> samplers;
  FaceGeometry result;
};
} // namespace lobatto::internal
