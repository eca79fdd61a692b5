#include "space/gather_numbering.h"

#include "backend/elementwise/numbering_entries.h"
#include "backend/loops.h"

namespace lobatto::internal
{
namespace
{
void gather_lists(const CellGathering &gathering, const GatheredDofs &numbers,
                  const Numbering &spread, Numbering &gathered)
{
  const Communicator &ranks = gathering.communicator();
  Backend &backend = *gathered.backend;
  const HostArray<Index> &new_cells = gathering.new_cells();
  const Size width = spread.n_cell_dofs();
  ranks.agree([&] { gathered.cell_dofs = Buffer<Index>(backend, new_cells.size() * width); });
  gathering.collect(rows_of_type<Index>(
      spread.n_cells(), width,
      [&](const Size first, const Size count, Index *rows) {
        const OnHost lists(*spread.backend, spread.cell_dofs.data() + first * width, count * width);
        std::transform(lists.data(), lists.data() + count * width, rows, std::cref(numbers));
      },
      [&](const Size first, const Size count, const Index *rows) {
        backend.upload(gathered.cell_dofs.data() + first * width, rows,
                       sizeof(Index) * count * width);
      }));
  ranks.agree([&] {
    if (std::is_sorted(new_cells.begin(), new_cells.end()))
      return;
    HostArray<Index> arrivals(new_cells.size());
    for (Index k = 0; k < arrivals.size(); ++k)
      arrivals[new_cells[k]] = k;
    Buffer<Index> sorted(backend, gathered.cell_dofs.size());
    for_rows(backend, arrivals.size(),
             CopyRows{gathered.lists(OnDevice(backend, arrivals).data()), sorted.data()});
    gathered.cell_dofs = std::move(sorted);
  });
}
} // namespace

Numbering gather_numbering(const CellGathering &gathering, const Numbering &spread,
                           Backend &backend)
{
  GatheredDofs numbers(gathering, spread.dofs);
  Numbering gathered{&backend, spread.n_components, spread.n_nodes, std::move(numbers.table)};
  gathered.mixed_fields = spread.mixed_fields;
  gathered.list_width = spread.list_width;
  gather_lists(gathering, numbers, spread, gathered);
  if (spread.skeleton)
    gathered.skeleton = spread.skeleton->move(gathering);
  gathered.read_continuous = spread.read_continuous;
  gathered.constraints = spread.constraints.gather(gathering, numbers, spread.dofs.n_owned());
  gathered.constraints.pull_from_owners(gathered.dofs);
  return gathered;
}
} // namespace lobatto::internal
