#include "multigrid/fixed_dofs.h"

#include "backend/elementwise/numbering_entries.h"
#include "backend/loops.h"

#include <cmath>

namespace lobatto::internal
{
void fix_overlapping_dofs(const FunctionSpace &fine, Coarsening &coarse)
{
  Backend &backend = fine.backend();
  Numbering &numbering = coarse.numbering;
  const Index n_fine = fine.basis.n_nodes(), n_coarse = coarse.basis.n_nodes();
  std::vector<Index> only_nodes(n_fine, no_index);
  for (Index i = 0; i < n_fine; ++i)
    for (Index j = 0; j < n_coarse; ++j)
      if (std::abs(fine.basis.nodes[i] - coarse.basis.nodes[j]) < 1e-12)
        only_nodes[i] = j;

  DofSet overlapping(numbering.dofs.size());
  const Substitutions zeros = fine.numbering.constraints.zeros();
  fine.communicator().agree([&] {
    const OnDevice pages(backend, overlapping.pages);
    for_rows(backend, Size(numbering.n_cells()) * numbering.n_components,
             MarkOverlappingDofs{fine.numbering.cell_dofs.data(), numbering.cell_dofs.data(),
                                 fine.dim(), n_fine, n_coarse, OnDevice(backend, only_nodes).data(),
                                 DeviceDofSet(backend, zeros.present()).view, pages.data()});
    pages.download();
  });
  // A few fixed points cost CG a step or two, and their neighbours' absence five.
  constexpr GlobalIndex few_cells = 4;
  GlobalIndex n_overlapping = 0;
  overlapping.for_each([&](const Index dof) { n_overlapping += dof < numbering.dofs.n_owned(); });
  if (fine.communicator().sum(n_overlapping) <= few_cells * numbering.n_cell_dofs())
    return;

  // A periodic image stands for its master. Other constrained DoFs stay as they are.
  numbering.constraints.close(numbering.dofs);
  DofSet masters;
  overlapping.for_each([&](const Index dof) {
    if (const Index direct = numbering.constraints.direct_index(dof); direct < needs_combination)
      masters.insert(direct);
  });
  numbering.dofs.flag_at_owners(masters);
  masters.for_each([&](const Index dof) { numbering.constraints.set(dof, Combination()); });
}
} // namespace lobatto::internal
