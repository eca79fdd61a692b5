#pragma once

#include "backend/elementwise/on_demand/side_entries.h"
#include "space/face_set.h"
#include "space/function_space.h"

namespace lobatto::internal
{
/// Numbers for both sides of each face, on the device.
struct SideValues
{
  SideValuesView view() const { return {data.data(), n_points, n_entries}; }

  Buffer<double> data;
  Index n_points = 1, n_entries = 0;
};

/// Whether the kernel of `PenaltyWork` can take the face: it has a box on this rank, and another
/// that continues its axes or the boundary.
bool is_between_boxes(const Mesh &mesh, const Skeleton &skeleton, const Skeleton::Pair &face);

/// Faces of a discontinuous space with two sides, and their geometry. Calls are collective, and
/// take the space that it was made for.
class FaceSelection
{
public:
  /// As in `select_faces`.
  FaceSelection(const FunctionSpace &space, const std::set<unsigned int> &ids, bool without_boxes);

  /// For inputs in this layout.
  FacesView view(const PointLayout &layout) const;

  /// `fill(side, row)` gives [point][entry] for a side of the user's skeleton.
  SideValues evaluate(const FunctionSpace &space, Index n_points, Index n_entries,
                      const std::function<void(Size, double *)> &fill) const;

  /// Of the polynomials through the cells' points.
  SideValues extrapolate(const PointArray<double> &array) const;

  Index n_points() const { return power(int(rule.points.size()), set->order.dim); }

  std::shared_ptr<const FaceSet> set;
  /// Along an axis of the reference face.
  const Rule rule;
  const bool is_boundary;

private:
  SideValues allocate(Index n_points, Index n_entries) const;
  void exchange(SideValues &values) const;
  void sample_geometry(const FunctionSpace &space);

  /// Those that the set has, ascending; and their slots where they arrive.
  std::vector<Index> user_sides;
  Buffer<Index> slots;
  SideValues jacobians;
  bool at_corners = false;
  Buffer<PlacedFace> by_place;
  Buffer<double> points;
};

/// The faces with these boundary ids, or with none the inner ones; perhaps without those that are
/// `is_between_boxes`. Shared with all who use the same. Collective.
std::shared_ptr<const FaceSelection>
select_faces(const FunctionSpace &space, const std::set<unsigned int> &ids, bool without_boxes);
} // namespace lobatto::internal
