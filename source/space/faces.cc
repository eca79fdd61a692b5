#include "space/faces.h"

#include "backend/elementwise/numbering_entries.h"
#include "backend/loops.h"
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

/// Picks the faces' lists, by place, from those of their cells.
class FaceLists
{
public:
  FaceLists(const ElementSet &cells, const Fields &fields, const ElementOrder &order,
            const std::vector<Face> &faces)
      : backend(order.backend), cell_width(cells.n_element_dofs()),
        cell_places(order.arrange([&](const Index k) { return cells.order.places[faces[k].cell]; },
                                  no_index)),
        numbers(order.arrange([&](const Index k) { return faces[k].number; }, 0U))
  {
    const int dim = cells.order.dim;
    std::vector<Index> tables;
    for (int number = 0; number < 2 * dim; ++number) {
      Index first = 0;
      for (const Field &field : fields)
        for (Index c = 0; c < field.n_components; ++c, first += power(field.basis.n_nodes(), dim))
          for (const int node : face_nodes(dim, field.basis.n_nodes(), number))
            tables.push_back(first + node);
    }
    offsets = Buffer<Index>(backend, tables);
    width = static_cast<Index>(tables.size() / 2 / dim);
  }

  Size size() const { return cell_places.size() * width; }

  void write(const Index *of_cells, Index *result) const
  {
    for_rows(
        backend, cell_places.size(),
        CopyRows{{of_cells, cell_width, cell_places.data(), width, offsets.data(), numbers.data()},
                 result});
  }

private:
  Backend &backend;
  Index cell_width, width = 0;
  Buffer<Index> cell_places, numbers, offsets;
};
} // namespace

Index n_components_on_faces(const FunctionSpace &space)
{
  const Fields &fields = space.cells->fields;
  const auto is_continuous = [](const Field &field) { return field.is_continuous; };
  return space.is_discontinuous()
             ? count_components(fields)
             : count_components(
                   {fields.begin(), std::find_if_not(fields.begin(), fields.end(), is_continuous)});
}

Basis basis_on_faces(const Basis &basis, const int dim)
{
  return dim > 1 ? basis : Basis({0.5}, {{0.5}, {1.}});
}

std::shared_ptr<const ElementSet>
face_elements(const FunctionSpace &space, const std::vector<Face> &faces, const Index n_components)
{
  const int dim = space.dim();
  const ElementSet &cells = *space.cells;
  std::vector<HangingMask> masks;
  ElementKinds kinds;
  for (const Face &face : faces) {
    const HangingMask cell_mask = cells.mask(face.cell);
    require(!cell_mask.face(face.number / 2) || cell_mask.side(face.number / 2) != face.number % 2,
            "A boundary term lies on a periodic face with hanging nodes.");
    masks.push_back(mask_of_face(cell_mask, dim, face.number));
    const ElementKind &kind = cells.order.batch_of(face.cell);
    kinds.push_back({Geometry::cartesian, kind.ties, kind.touches_halo});
  }
  const auto geometry = std::make_shared<const DeviceGeometry>(
      ElementOrder(space.backend(), std::max(dim - 1, 1), kinds), nullptr);
  Fields fields = some_components(cells.fields, 0, n_components);
  const auto lists = std::make_shared<const FaceLists>(cells, fields, geometry->order, faces);
  for (Field &field : fields)
    field.basis = basis_on_faces(field.basis, dim);
  Buffer<Index> indices(space.backend(), lists->size());
  lists->write(cells.indices.data(), indices.data());
  return std::make_shared<ElementSet>(
      geometry, std::move(fields), std::move(indices), std::move(masks),
      [lists, &cells](Index *plain) { lists->write(cells.plain_indices(), plain); });
}
} // namespace lobatto::internal
