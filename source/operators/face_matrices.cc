#include "operators/face_matrices.h"

#include "mesh/grid_index.h"

#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
/// Calls `visit(side)` for this rank's insides, or outsides, of the faces that it shares.
template <typename Visit>
void for_shared_sides(const Skeleton &skeleton, const Index which, const Visit &visit)
{
  for (const Skeleton::Pair &face : skeleton.faces)
    if (face[1 - which] == no_index && !skeleton.any_side(face).is_on_boundary())
      visit(skeleton.any_side(face));
}
} // namespace

std::vector<GlobalIndex> names_across_faces(const FunctionSpace &space,
                                            const std::vector<GlobalIndex> &owned)
{
  const Size width = space.numbering.n_cell_dofs();
  std::vector<std::vector<GlobalIndex>> mail(space.communicator().size());
  for_shared_sides(*space.numbering.skeleton, 1, [&](const Side &side) {
    const GlobalIndex *first = &owned[side.cell * width];
    mail[side.other_rank].insert(mail[side.other_rank].end(), first, first + width);
  });
  mail = space.communicator().exchange(mail);
  std::vector<GlobalIndex> names;
  std::vector<Size> n_read(mail.size());
  for_shared_sides(*space.numbering.skeleton, 0, [&](const Side &side) {
    const GlobalIndex *first = &mail[side.other_rank][width * n_read[side.other_rank]++];
    names.insert(names.end(), first, first + width);
  });
  return names;
}

FaceMatrices::FaceMatrices(const FunctionSpace &space, const TraceLayout &layout)
    : space(space), layout(layout), ends(ends_of(space.basis)), pieces(piece_matrices(space.basis))
{
  for_shared_sides(*space.numbering.skeleton, 0, [&](const Side &side) {
    foreign_cells.emplace(std::pair(side.cell, side.number()), Index(foreign_cells.size()));
  });
}

const std::vector<Index> &FaceMatrices::positions(const FaceSet::Pair &face)
{
  matrix.positions.clear();
  std::array<Index, 2> cells = face.cells;
  if (cells[0] == no_index)
    return matrix.positions;
  if (face.other_rank >= 0)
    cells[1] = space.mesh->n_cells() + foreign_cells.at({cells[0], face.numbers[0]});
  const Index width = space.numbering.n_cell_dofs();
  starts = {{cells[1] < cells[0] ? width : 0, cells[1] == no_index  ? no_index
                                              : cells[1] > cells[0] ? width
                                                                    : 0}};
  matrix.positions.resize(cells[1] == no_index || cells[1] == cells[0] ? width : 2 * width);
  for (Index side = 0; side < 2; ++side)
    if (starts[side] != no_index)
      std::iota(&matrix.positions[starts[side]], &matrix.positions[starts[side]] + width,
                cells[side] * width);
  return matrix.positions;
}

const std::vector<ProbeEntry> &FaceMatrices::trace_weights(const int number, const FaceMap map)
{
  std::vector<ProbeEntry> &weights = known_weights[{number, map.key()}];
  const int n = space.basis.n_nodes();
  const bool is_known = !weights.empty();
  for (Index i = 0; !is_known && i < layout.n_kinds * layout.n_nodes; ++i)
    for (Index j = 0; j < space.numbering.n_nodes; ++j) {
      const GridPoint on_face = grid_point(int(i % layout.n_nodes), n),
                      node = grid_point(int(j), n);
      double weight = ends(2 * (number % 2) + int(i / layout.n_nodes), node[number / 2]);
      for (int t = 0; t + 1 < space.dim(); ++t)
        weight *=
            pieces[map.pieces[t]](on_face[t], node[axis_along_face(number, map.cell_axis(t))]);
      if (std::abs(weight) > 1e-14)
        weights.push_back({i, j, weight});
    }
  return weights;
}

const ElementMatrix &FaceMatrices::expand(const FaceSet::Pair &face,
                                          const std::function<double(Index, Index)> &entry)
{
  const Size size = positions(face).size(), n_traces = layout.per_face();
  const auto for_weights = [&](const auto &visit) {
    for (Index side = 0; size > 0 && side < 2 && starts[side] != no_index; ++side)
      for (const auto &[i, j, weight] :
           trace_weights(face.numbers[side], side == 0 ? FaceMap() : face.map))
        for (Index c = 0; c < layout.n_components; ++c)
          visit(layout.start(side, c, i / layout.n_nodes) + i % layout.n_nodes,
                starts[side] + c * space.numbering.n_nodes + j, weight);
  };
  // [column][row], so that both products run along rows of their arrays.
  std::vector<double> between(n_traces * n_traces), half(size * n_traces), turned(half.size());
  for (Index column = 0; column < n_traces; ++column)
    for (Index row = 0; row < n_traces; ++row)
      between[column * n_traces + row] = entry(row, column);
  for_weights([&](const Size trace, const Size dof, const double weight) {
    for (Size row = 0; row < n_traces; ++row)
      half[dof * n_traces + row] += weight * between[trace * n_traces + row];
  });
  for (Size i = 0; i < half.size(); ++i)
    turned[i % n_traces * size + i / n_traces] = half[i];
  matrix.entries.assign(size * size, 0.);
  for_weights([&](const Size trace, const Size dof, const double weight) {
    for (Size column = 0; column < size; ++column)
      matrix.entries[dof * size + column] += weight * turned[trace * size + column];
  });
  return matrix;
}
} // namespace lobatto::internal
