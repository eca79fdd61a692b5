#include "setup/faces.h"

#include "base/fail.h"
#include "setup/grid_index.h"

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
} // namespace

FaceSet::FaceSet(const Level &level, const std::vector<Face> &faces)
{
  const Discretisation &space = level.space;
  std::vector<std::vector<int>> nodes;
  for (int number = 0; number < 2 * space.dim; ++number)
    nodes.push_back(face_nodes(space.dim, space.basis.n_nodes(), number));

  std::vector<Index> resolved, plain, of_cell(level.cell_lists.width);
  for (const auto &[cell, number] : faces) {
    const HangingMask cell_mask = level.cell_lists.masks[cell];
    require(!cell_mask.face(number / 2) || cell_mask.side(number / 2) != number % 2,
            "A boundary term lies on a periodic face with hanging nodes.");
    level.cell_lists.read(cell, of_cell.data());
    for (Size c = 0; c < space.n_components; ++c)
      for (const int node : nodes[number]) {
        resolved.push_back(of_cell[c * space.n_nodes() + node]);
        plain.push_back(level.positions[space.list(cell, c)[node]]);
      }
    lists.masks.push_back(mask_of_face(cell_mask, space.dim, number));
    const ElementKind &kind = level.cell_lists.kinds[cell];
    lists.kinds.push_back({Geometry::cartesian, kind.constrained, kind.touches_halo});
  }
  lists.width = space.n_components * nodes[0].size();
  lists.read = [all = std::move(resolved), width = lists.width](const Size face, Index *indices) {
    std::copy_n(&all[face * width], width, indices);
  };
  elements = ElementSet(level.backend(), std::max(space.dim - 1, 1),
                        space.dim > 1 ? space.basis : Basis({0.5}, {{0.5}, {1.}}),
                        space.n_components, lists);
  plain_indices = elements.arrange(plain, elements.n_element_dofs(), no_index);
}
} // namespace lobatto::internal
