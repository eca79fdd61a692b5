#include "space/faces.h"

#include "base/fail.h"
#include "mesh/grid_index.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// A face on the boundary does not hang, but its edges may.
HangingMask mask_of_face(const HangingMask cell, const int dim, const int face)
{
  HangingMask mask;
  const int normal = face / 2;
  if (dim < 3)
    return mask;
  const bool at_corner = cell.side(normal) == face % 2;
  const std::array<int, 2> axes = {{normal == 0 ? 1 : 0, normal == 2 ? 1 : 2}};
  for (int k = 0; k < 2; ++k) {
    mask.child |= cell.side(axes[k]) << k;
    if (cell.face(axes[k]) || (at_corner && cell.edge(axes[1 - k])))
      mask.entities |= 1 << k;
  }
  return mask;
}

ResolvedLists::Reader reader_of(std::vector<Index> lists, const Size width)
{
  return [all = std::move(lists), width](const Size face, Index *indices) {
    std::copy_n(&all[face * width], width, indices);
  };
}
} // namespace

std::shared_ptr<const ElementSet> face_elements(const FunctionSpace &space,
                                                const std::vector<Face> &faces)
{
  const int dim = space.dim();
  const ResolvedLists &cells = *space.restriction.cell_lists;
  std::vector<std::vector<int>> nodes;
  for (int number = 0; number < 2 * dim; ++number)
    nodes.push_back(face_nodes(dim, space.basis.n_nodes(), number));

  const auto lists = std::make_shared<ResolvedLists>();
  std::vector<Index> resolved, plain, of_cell(cells.width);
  for (const Face &face : faces) {
    const HangingMask cell_mask = cells.masks[face.cell];
    require(!cell_mask.face(face.number / 2) || cell_mask.side(face.number / 2) != face.number % 2,
            "A boundary term lies on a periodic face with hanging nodes.");
    const auto append = [&](const ResolvedLists::Reader &read, std::vector<Index> &indices) {
      read(face.cell, of_cell.data());
      for (Size c = 0; c < cells.n_components; ++c)
        for (const int node : nodes[face.number])
          indices.push_back(of_cell[c * space.numbering.n_nodes + node]);
    };
    append(cells.read, resolved);
    append(cells.read_plain, plain);
    lists->masks.push_back(mask_of_face(cell_mask, dim, face.number));
    const ElementKind &kind = cells.kinds[face.cell];
    lists->kinds.push_back({Geometry::cartesian, kind.constrained, kind.touches_halo});
  }
  lists->n_components = cells.n_components;
  lists->width = cells.n_components * nodes[0].size();
  lists->read = reader_of(std::move(resolved), lists->width);
  lists->read_plain = reader_of(std::move(plain), lists->width);
  ElementOrder order(space.backend(), std::max(dim - 1, 1), lists->kinds);
  return std::make_shared<ElementSet>(std::make_shared<DeviceGeometry>(std::move(order), nullptr),
                                      dim > 1 ? space.basis : Basis({0.5}, {{0.5}, {1.}}), lists);
}
} // namespace lobatto::internal
