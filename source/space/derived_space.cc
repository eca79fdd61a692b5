#include "space/derived_space.h"

#include "backend/elementwise/numbering_entries.h"
#include "backend/loops.h"

namespace lobatto::internal
{
void add_masters(const Numbering &numbering, DofSet &set)
{
  numbering.constraints.combined().for_each([&](const Index dof) {
    if (set.contains(dof))
      for (const Summand summand : numbering.constraints.of(dof))
        set.insert(summand.dof);
  });
  numbering.dofs.flag_at_owners(set);
}

void keep_dofs(Numbering &numbering, const DofSet &kept, const OwnedNames &names)
{
  const DofTable &all = numbering.dofs;
  const Communicator ranks = all.communicator();
  const DofSetView numbers = kept.view();
  const std::vector<GlobalIndex> ghost_names = all.ask_owners(
      all.ghosts_by_owner(&kept), [&](const Index dof) { return names[numbers.number(dof)]; });

  DofTable table(ranks, names);
  for (Index dof = all.n_owned(); dof < all.size(); ++dof)
    if (kept.contains(dof))
      table.find_or_add(ghost_names[dof - all.n_owned()], all.owner(dof));
  ranks.agree([&] {
    Backend &backend = *numbering.backend;
    for_each(backend, numbering.cell_dofs.size(),
             RenumberDofs{numbering.cell_dofs.data(), DeviceDofSet(backend, kept).view});
  });
  numbering.dofs = std::move(table);
  numbering.constraints = numbering.constraints.renumbered(kept);
}

HostArray<CellFlags> flags_of(const Numbering &numbering, const int degree)
{
  return numbering.dofs.communicator().agree_on([&] {
    const DeviceSubstitutions constraints(*numbering.backend, numbering.constraints);
    return numbering.flag_cells(constraints.view(), degree);
  });
}

std::shared_ptr<FunctionSpace> make_derived_space(std::shared_ptr<const Mesh> mesh, Basis basis,
                                                  Numbering numbering,
                                                  std::shared_ptr<const SpaceOrigin> origin)
{
  std::vector<BrickGroup> bricks;
  if (!numbering.is_mixed()) {
    const HostArray<CellFlags> flags = flags_of(numbering, basis.degree());
    BrickRoles roles(flags.size());
    for (Index cell = 0; cell < roles.size(); ++cell)
      roles[cell] = {is_box(mesh->shapes.kind(cell)), flags[cell].combined,
                     mesh->shapes.kind(cell) == Geometry::curved};
    // A few large bricks would leave most of a GPU idle.
    constexpr Index min_count = 256;
    bricks = find_bricks(*mesh, basis.degree(), numbering.n_components, roles, min_count);
  }
  return std::make_shared<FunctionSpace>(std::move(mesh), std::move(basis), std::move(numbering),
                                         std::move(bricks), std::move(origin));
}
} // namespace lobatto::internal
