#include "space/numbering.h"

#include "backend/elementwise/numbering_entries.h"
#include "backend/loops.h"

namespace lobatto::internal
{
HostArray<Index> Numbering::download_lists(const std::vector<Index> &cells) const
{
  HostArray<Index> rows(cells.size() * n_cell_dofs());
  const OnDevice<Index> result(*backend, rows.data(), rows.size(), false);
  for_rows(*backend, cells.size(),
           CopyRows{lists(OnDevice(*backend, cells).data()), result.data()});
  result.download();
  return rows;
}

std::vector<Index> Numbering::cells_covering(DofSet wanted) const
{
  if (wanted.empty())
    return {};
  wanted.make_room(dofs.size());
  std::vector<unsigned char> flags(n_cells());
  const OnDevice result(*backend, flags);
  for_rows(*backend, n_cells(),
           CoverDofs{lists(), OnDevice(*backend, wanted.pages).data(), result.data()});
  result.download();
  std::vector<Index> cells;
  for (Index cell = 0; cell < flags.size(); ++cell)
    if (flags[cell] != 0)
      cells.push_back(cell);
  return cells;
}

DofSet Numbering::named_dofs() const
{
  DofSet named(dofs.size());
  const OnDevice pages(*backend, named.pages);
  for_rows(*backend, n_cells(), MarkDofs{lists(), pages.data()});
  pages.download();
  return named;
}

HostArray<CellFlags> Numbering::flag_cells(const SubstitutionsView &on_device,
                                           const int degree) const
{
  HostArray<CellFlags> flags(n_cells(), CellFlags{});
  const bool has_images = degree == 1 && !is_mixed();
  if (!has_images && dofs.size() == dofs.n_owned() && constraints.combined().empty())
    return flags;
  const OnDevice<CellFlags> result(*backend, flags.data(), flags.size(), false);
  for_each(*backend, flags.size(),
           FlagCells{cell_dofs.data(), n_nodes, list_width, has_images, on_device, dofs.n_owned(),
                     result.data()});
  result.download();
  return flags;
}

Numbering numbering_for(Backend &backend, const Fields &fields, const int dim)
{
  Numbering numbering{&backend, count_components(fields),
                      Index(power(fields[0].basis.n_nodes(), dim))};
  if (fields.size() > 1 || !fields[0].is_continuous)
    numbering.mixed_fields = fields;
  numbering.list_width = count_entries(fields, dim);
  return numbering;
}
} // namespace lobatto::internal
