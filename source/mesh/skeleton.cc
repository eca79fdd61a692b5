#include "mesh/skeleton.h"

#include <algorithm>

namespace lobatto::internal
{
Skeleton::Skeleton(HostArray<Side> given_sides, std::map<Size, FaceGeometry> given_geometry)
    : sides(std::move(given_sides)), stored(std::move(given_geometry))
{
  HostArray<std::pair<std::uint64_t, Index>> sorted;
  sorted.reserve(sides.size());
  for (Index k = 0; k < sides.size(); ++k)
    sorted.emplace_back(sides[k].key, k);
  std::sort(sorted.begin(), sorted.end());
  for (Size i = 0; i < sorted.size(); ++i) {
    if (i == 0 || sorted[i].first != sorted[i - 1].first)
      faces.push_back({{no_index, no_index}});
    faces.back()[sides[sorted[i].second].is_outside ? 1 : 0] = sorted[i].second;
  }
}

std::shared_ptr<const Skeleton> Skeleton::move(const CellGathering &gathering) const
{
  HostArray<Side> gathered;
  gathering.concatenate(sides, gathered);
  const std::vector<Size> starts = gathering.starts(sides.size());
  return gathering.communicator().agree_on([&] {
    for (int rank = 0; rank < gathering.communicator().size(); ++rank)
      for (Size k = starts[rank]; k < starts[rank + 1]; ++k) {
        Side &side = gathered[k];
        side.cell = gathering.new_cell(rank, side.cell);
        if (!side.is_on_boundary())
          side.other_rank = gathering.host_of(side.other_rank);
      }
    return std::make_shared<const Skeleton>(std::move(gathered));
  });
}

ShapeSampler::Axes axes_of_side(const int dim, const Side &side, const std::vector<double> &points)
{
  const FaceMap map = side.own_map();
  ShapeSampler::Axes axes = {{{0}, {0}, {0}}};
  axes[side.number() / 2] = {double(side.number() % 2)};
  for (int t = 0; t + 1 < dim; ++t)
    for (double &x : axes[axis_along_face(side.number(), map.cell_axis(t))] = points)
      x = FaceMap::coordinate(map.pieces[t], x);
  return axes;
}

SideSampler::SideSampler(const CellShapes &shapes, const Skeleton &skeleton,
                         std::vector<double> points)
    : shapes(shapes), skeleton(skeleton), points(std::move(points))
{
  const int dim = shapes.dimension();
  result.positions.resize(Size(dim) * power(int(this->points.size()), dim - 1));
  result.jacobians.resize(dim * result.positions.size());
}

const FaceGeometry &SideSampler::operator()(const Size k)
{
  const Side &side = skeleton.sides[k];
  const FaceMap map = side.own_map();
  const Size dim = shapes.dimension(), q = points.size();
  const std::pair key(side.number(), map.key());
  if (samplers.count(key) == 0)
    samplers.emplace(key, ShapeSampler(shapes, axes_of_side(int(dim), side, points)));
  ShapeSampler &sampler = samplers.at(key);
  const auto stored = skeleton.stored.find(k);
  const bool is_stored = stored != skeleton.stored.end();
  const auto &positions = is_stored ? stored->second.positions : sampler.positions(side.cell);
  const auto &jacobians = is_stored ? stored->second.jacobians : sampler.jacobians(side.cell);

  for (Size t = 0; t < dim; ++t) {
    const bool is_across = t + 1 == dim;
    const Size axis =
        is_across ? side.number() / 2 : axis_along_face(side.number(), map.cell_axis(int(t)));
    const double slope =
        is_across ? 2 * (side.number() % 2) - 1
                  : FaceMap::coordinate(map.pieces[t], 1) - FaceMap::coordinate(map.pieces[t], 0);
    for (Size point = 0; point < positions.size() / dim; ++point) {
      const Size own = map.swapped ? point % q * q + point / q : point;
      result.positions[point * dim + t] = positions[own * dim + t];
      for (Size e = 0; e < dim; ++e)
        result.jacobians[(point * dim + t) * dim + e] =
            slope * jacobians[(own * dim + axis) * dim + e];
    }
  }
  return result;
}
} // namespace lobatto::internal
