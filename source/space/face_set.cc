#include "space/face_set.h"

#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
std::shared_ptr<const DeviceGeometry> place_faces(const Mesh &mesh,
                                                  const std::vector<FaceSet::Pair> &pairs)
{
  ElementKinds kinds;
  kinds.reserve(pairs.size());
  for (const FaceSet::Pair &pair : pairs)
    kinds.push_back({Geometry::cartesian, Ties::none, pair.other_rank >= 0});
  return std::make_shared<const DeviceGeometry>(
      ElementOrder(mesh.backend(), larger(1, mesh.dim - 1), kinds), nullptr);
}

std::vector<FaceSet::Pair> without_outsides(const std::vector<Face> &faces)
{
  std::vector<FaceSet::Pair> pairs;
  pairs.reserve(faces.size());
  for (const auto [cell, number] : faces)
    pairs.push_back({{{cell, no_index}}, {{static_cast<unsigned char>(number), 0}}});
  return pairs;
}
} // namespace

FaceSet::FaceSet(const Mesh &mesh, const Basis &basis, const std::vector<Face> &faces)
    : FaceSet(mesh, Communicator(), basis, 1, without_outsides(faces))
{
}

FaceSet::FaceSet(const Mesh &mesh, Communicator given_ranks, const Basis &basis,
                 const Index n_sides, std::vector<Pair> given_pairs)
    : ranks(std::move(given_ranks)), dim(mesh.dim), n_sides(n_sides), pairs(std::move(given_pairs)),
      geometry(place_faces(mesh, pairs))
{
  HostArray<Index> rows(mesh.n_cells(), no_index);
  for (const Pair &pair : pairs)
    for (const Index cell : pair.cells)
      if (cell != no_index)
        rows[cell] = 0;
  HostArray<CellSides> table;
  for (Index cell = 0; cell < rows.size(); ++cell)
    if (rows[cell] != no_index) {
      rows[cell] = static_cast<Index>(table.size());
      table.push_back({cell, {no_index, no_index, no_index, no_index, no_index, no_index}, {}});
    }

  const bool is_mirrored = basis.is_mirrored();
  std::vector<SplitSide> split;
  std::vector<Index> without_cells;
  for (Index face = 0; face < pairs.size(); ++face)
    for (Index side = 0; side < n_sides; ++side) {
      const Pair &pair = pairs[face];
      if (pair.cells[side] == no_index) {
        if (pair.other_rank < 0)
          without_cells.push_back(slot(face, side));
        continue;
      }
      CellSides &cell = table[rows[pair.cells[side]]];
      Index &whole = cell.slots[pair.numbers[side]];
      const FaceMap map = side == 0 ? FaceMap() : pair.map;
      if (map.is_identity() || (map.is_whole() && is_mirrored)) {
        whole = slot(face, side);
        cell.maps[pair.numbers[side]] = map;
        continue;
      }
      if (whole == no_index)
        whole = (order.n_places + n_split++) * n_sides + side;
      split.push_back({slot(face, side), whole, map});
    }
  for (CellSides &cell : table)
    std::replace(std::begin(cell.slots), std::end(cell.slots), no_index, empty_slot());

  std::stable_sort(split.begin(), split.end(), [](const SplitSide &a, const SplitSide &b) {
    return a.whole_slot < b.whole_slot;
  });
  std::vector<Index> firsts;
  for (Index k = 0; k <= split.size(); ++k)
    if (k == 0 || k == split.size() || split[k].whole_slot != split[k - 1].whole_slot)
      firsts.push_back(k);
  cells = {mesh.backend(), table};
  slots_without_cells = {mesh.backend(), without_cells};
  split_sides = {mesh.backend(), split};
  first_split_sides = {mesh.backend(), firsts};
}

template <typename Number>
SideExchange<Number>::SideExchange(const FaceSet &faces,
                                   const std::function<void(Index, std::vector<Index> &)> &locate)
    : backend(faces.order.backend)
{
  std::vector<std::vector<Index>> own(faces.ranks.size()), others(own.size());
  for (Index face = 0; face < faces.pairs.size(); ++face)
    if (const FaceSet::Pair &pair = faces.pairs[face]; pair.other_rank >= 0)
      for (Index side = 0; side < 2; ++side)
        locate(faces.slot(face, side),
               (pair.cells[side] != no_index ? own : others)[pair.other_rank]);
  std::vector<Index> counts, all;
  for (const std::vector<Index> &of_rank : others) {
    counts.push_back(static_cast<Index>(of_rank.size()));
    all.insert(all.end(), of_rank.begin(), of_rank.end());
  }
  plan = GhostPlan(backend, counts, own);
  exchange.emplace(backend, faces.ranks, plan);
  arrivals = Buffer<Number>(backend, all.size());
  targets = {backend, all};
}

template <typename Number>
void SideExchange<Number>::finish(Number *array)
{
  if (!plan.has_neighbours())
    return;
  exchange->finish_import(arrivals.data());
  for_each(backend, targets.size(), Scatter<Number>{array, arrivals.data(), targets.data()});
}

template class SideExchange<float>;
template class SideExchange<double>;
} // namespace lobatto::internal
