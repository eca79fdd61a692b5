#include "base/gauss.h"
#include "mesh/grid_index.h"
#include "multigrid/coarsening.h"
#include "space/gather_numbering.h"

namespace lobatto::internal
{
namespace
{
DofSet dofs_on_boundary(const FunctionSpace &fine, const Coarsening &coarse,
                        const std::set<unsigned int> &ids)
{
  std::array<std::vector<Index>, 6> cells;
  for (const Side &side : fine.numbering.skeleton->sides)
    if (side.is_on_boundary() && ids.count(side.boundary_id) > 0)
      cells.at(side.number()).push_back(side.cell);
  const Numbering &numbering = coarse.numbering;
  DofSet dofs(numbering.dofs.size());
  for (int face = 0; face < 2 * fine.dim(); ++face) {
    const HostArray<Index> lists = numbering.download_lists(cells.at(face));
    const std::vector<int> nodes = face_nodes(fine.dim(), coarse.basis.n_nodes(), face);
    for (Size first = 0; first < lists.size(); first += numbering.n_nodes)
      for (const int node : nodes)
        dofs.insert(lists[first + node]);
  }
  return dofs;
}
} // namespace

Coarsening join_cells(const FunctionSpace &fine, const std::set<unsigned int> &fixed_ids)
{
  fine.require_current();
  const int degree = larger(1, fine.basis.degree());
  Coarsening coarse{nullptr, standard_basis(degree),
                    fine.numbering.read_continuous(degree, fine.numbering.n_components),
                    same_cells(*fine.mesh)};
  Numbering &numbering = coarse.numbering;
  if (fine.origin)
    numbering = gather_numbering(fine.origin->gathering, numbering, fine.backend());
  DofSet fixed =
      fine.communicator().agree_on([&] { return dofs_on_boundary(fine, coarse, fixed_ids); });
  numbering.dofs.flag_at_owners(fixed);
  fixed.for_each([&](const Index dof) {
    if (!numbering.constraints.has(dof))
      numbering.constraints.set(dof, Combination());
  });
  complete_coarsening(fine, coarse);
  return coarse;
}
} // namespace lobatto::internal
