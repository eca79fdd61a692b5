#include "multigrid/coarsening.h"

#include "backend/elementwise/numbering_entries.h"
#include "backend/loops.h"
#include "multigrid/coarse_mesh.h"

#include <algorithm>
#include <numeric>

namespace lobatto::internal
{
namespace
{
/// Those of the cells on any rank, and their masters. Counted.
DofSet used_dofs(const Numbering &numbering)
{
  const DofTable &dofs = numbering.dofs;
  DofSet used = dofs.communicator().agree_on([&] { return numbering.named_dofs(); });
  dofs.flag_at_owners(used);
  numbering.constraints.combined().for_each([&](const Index dof) {
    if (used.contains(dof))
      for (const Summand summand : numbering.constraints.of(dof))
        used.insert(summand.dof);
  });
  dofs.flag_at_owners(used);
  used.count();
  return used;
}

/// The others get consecutive names, which take no memory.
void drop_unused_dofs(Numbering &numbering)
{
  const DofTable &all = numbering.dofs;
  const Communicator ranks = all.communicator();
  const DofSet used = used_dofs(numbering);
  const DofSetView numbers = used.view();
  const Index n_kept = numbers.number(all.n_owned());
  const GlobalIndex first_name = ranks.offset(n_kept);
  const std::vector<GlobalIndex> ghost_names =
      all.ask_owners(all.ghosts_by_owner(&used),
                     [&](const Index dof) { return first_name + numbers.number(dof); });
  DofTable kept(ranks, {first_name, n_kept});
  for (Index dof = all.n_owned(); dof < all.size(); ++dof)
    if (used.contains(dof))
      kept.find_or_add(ghost_names[dof - all.n_owned()], all.owner(dof));

  ranks.agree([&] {
    Backend &backend = *numbering.backend;
    for_each(backend, numbering.cell_dofs.size(),
             RenumberDofs{numbering.cell_dofs.data(), DeviceDofSet(backend, used).view});
  });
  numbering.dofs = std::move(kept);
  numbering.constraints = numbering.constraints.renumbered(used);
}

/// Collective.
HostArray<CellFlags> flags_of(const Numbering &numbering, const int degree)
{
  return numbering.dofs.communicator().agree_on([&] {
    const DeviceSubstitutions constraints(*numbering.backend, numbering.constraints);
    return numbering.flag_cells(constraints.view(), degree);
  });
}
} // namespace

void complete_coarsening(const FunctionSpace &fine, Coarsening &coarse)
{
  coarse.numbering.constraints.close(coarse.numbering.dofs);
  drop_unused_dofs(coarse.numbering);
  const bool keeps_cells = coarse.first_child.size() == fine.mesh->n_cells() + Size(1);
  // Ranks that gather must agree on how curved cells are known, and only a merge changes that.
  const bool is_uniform =
      !fine.mesh->shapes.is_polynomial() || coarse.basis.degree() < fine.basis.degree();
  coarse.mesh =
      keeps_cells && is_uniform && fine.mesh->serves(coarse.basis.rule)
          ? fine.mesh
          : coarsen_mesh(*fine.mesh, fine.basis.rule, coarse.basis.rule, coarse.first_child);
}

HostArray<Index> same_cells(const Mesh &mesh)
{
  HostArray<Index> first_child(mesh.n_cells() + 1);
  std::iota(first_child.begin(), first_child.end(), 0);
  return first_child;
}

bool wraps_around(const Coarsening &coarse)
{
  if (coarse.basis.degree() > 1)
    return false;
  const HostArray<CellFlags> flags = flags_of(coarse.numbering, 1);
  return coarse.numbering.dofs.communicator().any(std::any_of(
      flags.begin(), flags.end(), [](const CellFlags flag) { return flag.wraps_around; }));
}

std::shared_ptr<const FunctionSpace> make_coarse_space(std::shared_ptr<const Mesh> mesh,
                                                       Basis basis, Numbering numbering)
{
  const HostArray<CellFlags> flags = flags_of(numbering, basis.degree());
  BrickRoles roles(flags.size());
  for (Index cell = 0; cell < roles.size(); ++cell)
    roles[cell] = {is_box(mesh->shapes.kind(cell)), flags[cell].combined,
                   mesh->shapes.kind(cell) == Geometry::curved};
  // A few large bricks would leave most of a GPU idle.
  constexpr Index min_count = 256;
  std::vector<BrickGroup> bricks =
      find_bricks(*mesh, basis.degree(), numbering.n_components, roles, min_count);
  return std::make_shared<FunctionSpace>(std::move(mesh), std::move(basis), std::move(numbering),
                                         std::move(bricks));
}
} // namespace lobatto::internal
