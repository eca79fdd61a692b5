#include "space/list_resolver.h"

#include "backend/loops.h"
#include "space/hanging_matcher.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// Bricks cannot be sorted, since their inner DoFs follow their order. The longest run that needs
/// no other rank overlaps the exchange.
std::vector<Batch> brick_batches(const std::vector<unsigned char> &touches_halo,
                                 const Index alignment)
{
  const auto n_bricks = static_cast<Index>(touches_halo.size());
  Batch inside;
  for (Index brick = 0, run_start = 0; brick < n_bricks; ++brick)
    if (touches_halo[brick] != 0)
      run_start = brick + 1;
    else if (brick + 1 - run_start > inside.count)
      inside = {{}, run_start, brick + 1 - run_start};
  // Only the last batch leaves lanes empty.
  const Index run_end = inside.first + inside.count;
  inside.first = std::min(run_end, (inside.first + alignment - 1) / alignment * alignment);
  inside.count = run_end - inside.first;
  if (run_end < n_bricks)
    inside.count -= inside.count % alignment;
  const ElementKind outside{Geometry::cartesian, Ties::none, true};
  const Index end = inside.first + inside.count;
  return {{outside, 0, inside.first}, inside, {outside, end, n_bricks - end}};
}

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
    const DofOrder &order = restriction.order;
    // Inner DoFs are finished by their one cell or brick, unless something ties them to others.
    const Index entangled = std::min(
        {mark_constrained(), order.lowest_repeated, restriction.ghost_plan.lowest_shared_position});
    restriction.n_cell_exclusive =
        entangled >= order.end_of_cell_interiors ? order.end_of_cell_interiors : 0;
    if (entangled >= order.end_of_brick_interiors && bricks_are_cartesian(mesh, order.bricks))
      n_brick_groups = order.bricks.size();

    const std::vector<Index> children = classify_cells();
    const HangingMatches hanging(mesh, basis, numbering, constraints.view(), children);
    take_matches(children, hanging);
    assign_slots();
    const DeviceDofSet device_slots(backend, slots);
    for (Size g = 0; g < n_brick_groups; ++g)
      restriction.bricks.push_back(resolve_bricks(g, device_slots.view));
    restriction.cells = resolve_cells(hanging, device_slots.view);
  }

private:
  /// Returns the lowest position that a constraint names.
  Index mark_constrained()
  {
    restriction.is_constrained = Buffer<unsigned char>::zeros(backend, restriction.n_owned());
    Index lowest = restriction.n_owned();
    const OnDevice<Index> result(backend, &lowest, 1);
    for_each(backend, numbering.constraints.present().pages.size(),
             MarkConstrained{constraints.view(), restriction.positions().data(),
                             restriction.n_owned(), restriction.is_constrained.data(),
                             result.data()});
    result.download();
    return lowest;
  }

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
      if (flag.combined && mesh.tree[cell].depth > 0)
        children.push_back(cell);
    }
    for (Size g = 0; g < n_brick_groups; ++g) {
      const BrickGroup &group = restriction.order.bricks[g];
      for (const Index first : group.first_cells)
        for (Index k = 0; k < group.n_cells(mesh.dim); ++k)
          kinds[first + k].in_brick = true;
    }
    return children;
  }

  void take_matches(const std::vector<Index> &children, const HangingMatches &hanging)
  {
    for (Index k = 0; k < children.size(); ++k)
      if (const auto &[mask, names_ghost] = hanging.matches[k]; mask.any()) {
        masks.resize(mesh.n_cells());
        replaced.resize(mesh.n_cells(), no_index);
        masks[children[k]] = mask;
        replaced[children[k]] = k;
        kinds[children[k]].ties = Ties::local;
        kinds[children[k]].touches_halo = names_ghost;
      }
  }

  /// Calls `work` with the shells of a group's bricks.
  template <typename Work>
  void with_shells(const Size g, const Work &work) const
  {
    const std::vector<Index> &first_cells = restriction.order.bricks[g].first_cells;
    const OnDevice<const Index> cells(backend, first_cells),
        offsets(backend, restriction.order.brick_nodes[g].shell);
    ListView shells = numbering.lists(cells.data());
    shells.width = static_cast<Index>(restriction.order.brick_nodes[g].shell.size());
    shells.offsets = offsets.data();
    work(shells, first_cells.size());
  }

  void assign_slots()
  {
    std::vector<Index> general;
    bool in_bricks = false;
    for (Index cell = 0; has_combinations && cell < mesh.n_cells(); ++cell) {
      if (kinds[cell].ties == Ties::general)
        general.push_back(cell);
      in_bricks = in_bricks || (kinds[cell].in_brick && kinds[cell].ties != Ties::none);
    }
    if (!general.empty() || in_bricks) {
      slots.make_room(numbering.dofs.size());
      const OnDevice pages(backend, slots.pages);
      const auto mark = [&](const ListView &rows, const Size n_rows) {
        for_rows(backend, n_rows, MarkSlots{rows, constraints.view(), pages.data()});
      };
      mark(numbering.lists(OnDevice(backend, general).data()), general.size());
      for (Size g = 0; in_bricks && g < n_brick_groups; ++g)
        with_shells(g, mark);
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
            result,
            nullptr,
            restriction.n_owned()};
  }

  BrickLists resolve_bricks(const Size g, const DofSetView &device_slots) const
  {
    BrickLists lists;
    with_shells(g, [&](const ListView &shells, const Size n_bricks) {
      lists.shells = Buffer<Index>(backend, n_bricks * shells.width);
      std::vector<unsigned char> touches_halo(n_bricks);
      const OnDevice flags(backend, touches_halo);
      WriteLists pass = writer(shells, device_slots, lists.shells.data());
      pass.touches_halo = restriction.ghost_plan.has_neighbours() ? flags.data() : nullptr;
      for_rows(backend, n_bricks, pass);
      flags.download();
      lists.batches = brick_batches(touches_halo, element_alignment(backend));
    });
    return lists;
  }

  std::shared_ptr<const ElementSet> resolve_cells(const HangingMatches &hanging,
                                                  const DofSetView &device_slots)
  {
    std::shared_ptr<const DeviceGeometry> geometry = mesh.place_cells(kinds);
    const ElementOrder &order = geometry->order;
    const ListView rows = numbering.lists(order.device_elements.data());
    Buffer<Index> indices(backend, Size(order.n_places) * rows.width);
    const OnDevice device_replaced(backend, replaced);
    WriteLists pass = writer(rows, device_slots, indices.data());
    pass.replaced = device_replaced.data();
    pass.replacements = hanging.lists.data();
    for_rows(backend, order.n_places, pass);

    const auto write_plain = [&order, rows,
                              positions = restriction.positions().data()](Index *lists) {
      for_rows(order.backend, order.n_places,
               WriteLists{rows, nullptr, nullptr, {}, {}, 0, positions, lists, nullptr, 0});
    };
    return std::make_shared<const ElementSet>(std::move(geometry), basis, numbering.n_components,
                                              std::move(indices), std::move(masks), write_plain);
  }

  const Mesh &mesh;
  Backend &backend;
  const Basis &basis;
  const Numbering &numbering;
  Restriction &restriction;
  const DeviceSubstitutions constraints;

  /// All, or none if the mapping or the constraints rule bricks out.
  Size n_brick_groups = 0;
  bool has_combinations = false;
  DofSet slots;
  // By cell. The last two are empty if no cell hangs.
  ElementKinds kinds;
  std::vector<HangingMask> masks;
  std::vector<Index> replaced;
};
} // namespace

void resolve_lists(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
                   Restriction &restriction)
{
  ListResolver(mesh, basis, numbering, restriction).run();
}
} // namespace lobatto::internal
