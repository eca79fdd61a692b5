#include "space/face_selection.h"

#include "backend/element_kernels.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "base/phases.h"
#include "space/faces.h"

namespace lobatto::internal
{
bool is_between_boxes(const Mesh &mesh, const Skeleton &skeleton, const Skeleton::Pair &face)
{
  const auto has_box = [&](const Index side) {
    return side != no_index && is_box(mesh.shapes.kind(skeleton.sides[side].cell));
  };
  const Side &side = skeleton.any_side(face);
  return has_box(face[0]) &&
         (side.is_on_boundary() || (has_box(face[1]) && side.map.is_identity() &&
                                    side.numbers[1] == (side.numbers[0] ^ 1U)));
}

FaceSelection::FaceSelection(const FunctionSpace &space, const std::set<unsigned int> &ids,
                             const bool without_boxes)
    : rule(basis_on_faces(space.basis, space.dim()).rule), is_boundary(!ids.empty())
{
  const PhaseScope phase(Phase::geometry);
  const Skeleton &skeleton = *space.numbering.skeleton;
  Backend &backend = space.backend();
  space.communicator().agree([&] {
    std::vector<FaceSet::Pair> pairs;
    HostArray<Index> by_side(skeleton.sides.size(), no_index);
    for (const Skeleton::Pair &face : skeleton.faces) {
      const Side &side = skeleton.any_side(face);
      if (side.is_on_boundary() ? ids.count(side.boundary_id) == 0 : is_boundary)
        continue;
      if (without_boxes && is_between_boxes(*space.mesh, skeleton, face))
        continue;
      FaceSet::Pair pair{{{no_index, no_index}}, side.numbers, side.map};
      for (Index k = 0; k < 2; ++k)
        if (face[k] == no_index)
          pair.other_rank = side.other_rank;
        else {
          pair.cells[k] = skeleton.sides[face[k]].cell;
          by_side[face[k]] = 2 * static_cast<Index>(pairs.size()) + k;
        }
      pairs.push_back(pair);
    }
    set = std::make_shared<FaceSet>(*space.mesh, space.communicator(), space.basis, 2,
                                    std::move(pairs));
    std::vector<Index> host_slots;
    for (Index side = 0; side < by_side.size(); ++side)
      if (by_side[side] != no_index) {
        user_sides.push_back(side);
        host_slots.push_back(set->slot(by_side[side] / 2, by_side[side] % 2));
      }
    slots = {backend, host_slots};
    by_place = set->order.arrange(
        [&](const Index face) {
          const int number = set->pairs[face].numbers[0];
          const bool is_even = (space.dim() + number / 2 + number) % 2 == 0;
          return PlacedFace{static_cast<signed char>(is_even ? 1 : -1), set->pairs[face].map};
        },
        PlacedFace());
    points = {backend, rule.points};
  });
  if (space.origin) {
    const std::vector<Size> starts =
        space.origin->gathering.starts(space.user_skeleton().sides.size());
    std::vector<std::vector<Index>> replies(starts.size() - 1);
    for (Size k = 0, rank = 0; k < user_sides.size(); ++k) {
      while (user_sides[k] >= starts[rank + 1])
        ++rank;
      replies[rank].push_back(Index(user_sides[k] - starts[rank]));
    }
    user_sides = space.origin->gathering.reply(replies);
  }
  sample_geometry(space);
}

void FaceSelection::sample_geometry(const FunctionSpace &space)
{
  const CellShapes &shapes = space.user_mesh().shapes;
  // On the face of a straight cell, J is multilinear.
  at_corners = !space.communicator().any(shapes.has_curved_cells);
  const int dim = space.dim();
  SideSampler sampler(shapes, space.user_skeleton(),
                      at_corners ? std::vector{0., 1.} : rule.points);
  jacobians = evaluate(space, at_corners ? power(2, dim - 1) : n_points(), dim * dim,
                       [&](const Size side, double *row) {
                         const std::vector<double> &columns = sampler(side).jacobians;
                         std::copy(columns.begin(), columns.end(), row);
                       });
}

FacesView FaceSelection::view(const PointLayout &layout) const
{
  return {set->dim,        jacobians.view(), at_corners, is_boundary,
          by_place.data(), points.data(),    layout};
}

SideValues FaceSelection::allocate(const Index n_points, const Index n_entries) const
{
  const Size size = Size(2) * set->order.n_places * n_points * n_entries;
  return set->ranks.agree_on([&] {
    require(size < no_index, "A rank has too many faces: a coefficient or the geometry must have "
                             "fewer than 2^32 entries on them.");
    return SideValues{Buffer<double>(set->order.backend, size), n_points, n_entries};
  });
}

void FaceSelection::exchange(SideValues &values) const
{
  const Index width = values.n_points * values.n_entries;
  const auto messages = set->ranks.agree_on([&] {
    return std::make_unique<SideExchange<double>>(
        *set, [&](const Index slot, std::vector<Index> &positions) {
          for (Index i = 0; i < width; ++i)
            positions.push_back(slot * width + i);
        });
  });
  messages->start(values.data.data());
  messages->finish(values.data.data());
}

SideValues FaceSelection::evaluate(const FunctionSpace &space, const Index n_points,
                                   const Index n_entries,
                                   const std::function<void(Size, double *)> &fill) const
{
  SideValues values = allocate(n_points, n_entries);
  Backend &backend = space.backend();
  const Index width = n_points * n_entries;
  const RowStream stream = rows_of_type<double>(
      user_sides.size(), width,
      [&](const Size first, const Size count, double *rows) {
        for (Size k = 0; k < count; ++k)
          fill(user_sides[first + k], rows + k * width);
      },
      [&](const Size first, const Size count, const double *rows) {
        for_rows(backend, count,
                 PlaceSides{values.data.data(),
                            OnDevice<const double>(backend, rows, count * width).data(),
                            slots.data() + first, width});
      });
  if (space.origin)
    space.origin->gathering.collect(stream);
  else
    set->ranks.agree([&] {
      const Size step = (Size(1) << 17U) / width + 1;
      std::vector<double> rows(std::min(step, stream.n_rows) * width);
      for (Size first = 0; first < stream.n_rows; first += step) {
        stream.fill(first, std::min(step, stream.n_rows - first), rows.data());
        stream.take(first, std::min(step, stream.n_rows - first), rows.data());
      }
    });
  exchange(values);
  return values;
}

SideValues FaceSelection::extrapolate(const PointArray<double> &array) const
{
  SideValues values = allocate(n_points(), array.n_entries());
  set->ranks.agree([&] {
    std::vector<CellOfSide> sides(Size(2) * set->order.n_places, {no_index, 0, {}});
    for (Index face = 0; face < set->pairs.size(); ++face)
      for (Index side = 0; side < 2; ++side)
        if (const FaceSet::Pair &pair = set->pairs[face]; pair.cells[side] != no_index)
          sides[set->slot(face, side)] = {array.order.places[pair.cells[side]], pair.numbers[side],
                                          side == 0 ? FaceMap() : pair.map};
    std::vector<double> targets;
    for (int piece = 0; piece < FaceMap::n_pieces + 2; ++piece)
      for (const double x : array.rule.points)
        targets.push_back(piece < FaceMap::n_pieces ? FaceMap::coordinate(piece, x)
                                                    : piece - FaceMap::n_pieces);
    const Matrix weights = lagrange_values(array.rule.points, targets);
    Backend &backend = array.order.backend;
    for_each(backend, sides.size() * n_points(),
             ExtrapolateToSides{OnDevice(backend, sides).data(), set->dim, array.data(),
                                array.layout(), array.stride(), array.n_entries(),
                                OnDevice(backend, weights.entries).data(), values.data.data()});
  });
  exchange(values);
  return values;
}

std::shared_ptr<const FaceSelection> select_faces(const FunctionSpace &space,
                                                  const std::set<unsigned int> &ids,
                                                  const bool without_boxes)
{
  std::weak_ptr<const FaceSelection> &known = space.face_selections[{ids, without_boxes}];
  std::shared_ptr<const FaceSelection> faces = known.lock();
  if (space.communicator().any(!faces))
    known = faces = std::make_shared<const FaceSelection>(space, ids, without_boxes);
  return faces;
}
} // namespace lobatto::internal
