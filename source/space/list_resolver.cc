#include "space/list_resolver.h"

#include "backend/loops.h"
#include "space/hanging_families.h"
#include "space/shared_interiors.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
class ListResolver
{
public:
  ListResolver(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
               Restriction &restriction)
      : mesh(mesh), backend(mesh.backend()), basis(basis), numbering(numbering),
        restriction(restriction), constraints(backend, numbering.constraints)
  {
  }

  void run()
  {
    SharedInteriors interiors(numbering, constraints.view(), restriction);
    const std::vector<Index> children = classify_cells();
    for (const Index cell : interiors.cells)
      kinds[cell].shares_interior = true;
    const HangingMatches hanging(mesh, basis, numbering, constraints.view(), children);
    take_matches(children, hanging);
    assign_slots();
    const DeviceDofSet device_slots(backend, slots);
    restriction.shared_interiors = std::move(interiors.ranges);
    for (Size g = 0; g < restriction.order.bricks.size(); ++g)
      restriction.bricks.push_back(
          restriction.order.bricks[g].first_inner < interiors.end_of_order
              ? resolve_bricks(g, interiors.intact[g], hanging, device_slots.view)
              : BrickLists());
    restriction.cells = resolve_cells(hanging, device_slots.view);
  }

private:
  /// Returns the cells that a mask might resolve. Until then they count as general.
  std::vector<Index> classify_cells()
  {
    const HostArray<CellFlags> flags = numbering.flag_cells(constraints.view(), basis.degree());
    const bool has_neighbours = restriction.ghost_plan.has_neighbours();
    std::vector<Index> children;
    kinds.reserve(mesh.n_cells());
    for (Index cell = 0; cell < mesh.n_cells(); ++cell) {
      const CellFlags flag = flags[cell];
      kinds.push_back({mesh.shapes.kind(cell),
                       flag.combined          ? Ties::general
                       : flag.names_dof_twice ? Ties::local
                                              : Ties::none,
                       flag.names_ghost || (flag.combined && has_neighbours)});
      has_combinations = has_combinations || flag.combined;
      if (flag.combined && mesh.tree[cell].depth > 0 && !numbering.is_mixed())
        children.push_back(cell);
    }
    return children;
  }

  void take_matches(const std::vector<Index> &children, const HangingMatches &hanging)
  {
    for (Index k = 0; k < children.size(); ++k)
      if (const auto &[mask, names_ghost] = hanging.matches[k]; mask.any()) {
        by_cell.masks.resize(mesh.n_cells());
        by_cell.replaced.resize(mesh.n_cells(), no_index);
        by_cell.masks[children[k]] = mask;
        by_cell.replaced[children[k]] = k;
        kinds[children[k]].ties = Ties::local;
        kinds[children[k]].touches_halo = names_ghost;
      }
  }

  void assign_slots()
  {
    std::vector<Index> general;
    for (Index cell = 0; has_combinations && cell < mesh.n_cells(); ++cell)
      if (kinds[cell].ties == Ties::general)
        general.push_back(cell);
    if (!general.empty()) {
      slots.make_room(numbering.dofs.size());
      const OnDevice pages(backend, slots.pages);
      for_rows(backend, general.size(),
               MarkSlots{numbering.lists(OnDevice(backend, general).data()), constraints.view(),
                         pages.data()});
      pages.download();
      slots.count();
    }
    restriction.general = GeneralConstraints(numbering, slots, restriction.positions());
  }

  WriteLists writer(const ListView &rows, const DofSetView &device_slots, Index *result) const
  {
    return {rows,
            nullptr,
            nullptr,
            constraints.view(),
            device_slots,
            restriction.first_slot(),
            restriction.positions().data(),
            result};
  }

  /// The shells of the bricks in which no cell hangs. The others get no DoFs.
  Buffer<Index> write_shells(const Size g, const DofSetView &device_slots) const
  {
    const BrickGroup &group = restriction.order.bricks[g];
    std::vector<Index> first_cells = group.first_cells;
    for (Index &first : first_cells)
      if (!by_cell.masks.empty() &&
          std::any_of(&by_cell.masks[first], &by_cell.masks[first] + group.n_cells(mesh.dim),
                      [](const HangingMask mask) { return mask.any(); }))
        first = no_index;
    const std::vector<Index> &nodes = restriction.order.brick_nodes[g].shell;
    const OnDevice<const Index> cells(backend, first_cells), offsets(backend, nodes);
    ListView rows = numbering.lists(cells.data());
    rows.width = static_cast<Index>(nodes.size());
    rows.offsets = offsets.data();
    Buffer<Index> shells(backend, first_cells.size() * rows.width);
    for_rows(backend, first_cells.size(), writer(rows, device_slots, shells.data()));
    return shells;
  }

  BrickLists resolve_bricks(const Size g, std::vector<bool> &intact, const HangingMatches &hanging,
                            const DofSetView &device_slots)
  {
    const BrickGroup &group = restriction.order.bricks[g];
    Buffer<Index> shells = write_shells(g, device_slots);
    const std::vector<FamilyMask> masks = resolve_families(
        mesh, basis.degree(), numbering, constraints.view(), restriction.positions().data(), group,
        hanging, by_cell, kinds, intact, shells.data());
    sort_bricks(mesh, basis.degree(), group, g, intact, masks, kinds, restriction.brick_batches);
    for (Index brick = 0; brick < intact.size(); ++brick)
      if (kinds[group.first_cells[brick]].brick_batch == 0)
        restriction.shared_interiors.push_back(restriction.order.brick_interior(g, brick));
    return {std::move(shells), {backend, masks}};
  }

  std::shared_ptr<const ElementSet> resolve_cells(const HangingMatches &hanging,
                                                  const DofSetView &device_slots)
  {
    std::shared_ptr<const DeviceGeometry> geometry = mesh.place_cells(kinds);
    const ElementOrder &order = geometry->order;
    const ListView rows = numbering.lists(order.device_elements.data());
    Buffer<Index> indices(backend, Size(order.n_places) * rows.width);
    const OnDevice device_replaced(backend, by_cell.replaced);
    WriteLists pass = writer(rows, device_slots, indices.data());
    pass.replaced = device_replaced.data();
    pass.replacements = hanging.lists.data();
    for_rows(backend, order.n_places, pass);

    std::function<void(Index *)> write_plain;
    if (!numbering.skeleton)
      write_plain = [&order, rows, positions = restriction.positions().data()](Index *lists) {
        for_rows(order.backend, order.n_places,
                 WriteLists{rows, nullptr, nullptr, {}, {}, 0, positions, lists});
      };
    return std::make_shared<const ElementSet>(
        std::move(geometry),
        numbering.is_mixed() ? numbering.mixed_fields : Fields{{basis, numbering.n_components}},
        std::move(indices), std::move(by_cell.masks), write_plain);
  }

  const Mesh &mesh;
  Backend &backend;
  const Basis &basis;
  const Numbering &numbering;
  Restriction &restriction;
  const DeviceSubstitutions constraints;

  bool has_combinations = false;
  DofSet slots;
  ElementKinds kinds;
  HangingCellMasks by_cell;
};
} // namespace

void resolve_lists(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
                   Restriction &restriction)
{
  ListResolver(mesh, basis, numbering, restriction).run();
}
} // namespace lobatto::internal
