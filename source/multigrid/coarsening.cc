#include "multigrid/coarsening.h"

#include "multigrid/coarse_mesh.h"
#include "space/derived_space.h"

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
  add_masters(numbering, used);
  used.count();
  return used;
}

} // namespace

void complete_coarsening(const FunctionSpace &fine, Coarsening &coarse)
{
  coarse.numbering.constraints.close(coarse.numbering.dofs);
  const DofSet used = used_dofs(coarse.numbering);
  const Index n_kept = used.count_below(coarse.numbering.dofs.n_owned());
  // Consecutive names take no memory.
  keep_dofs(coarse.numbering, used, {fine.communicator().offset(n_kept), n_kept});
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
} // namespace lobatto::internal
