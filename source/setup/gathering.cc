#include "setup/gathering.h"

#include "setup/coarsening.h"

#include <numeric>
#include <tuple>

namespace lobatto::internal
{
// Sorting depth first joins the families that the ranks had split.
Gathering::Gathering(const Discretisation &spread, const int stride)
    : ranks(spread.dofs.communicator()), stride(stride), new_cells(ranks.size())
{
  const auto incoming = send_to_host(spread.tree);
  std::vector<std::tuple<std::uint64_t, std::uint64_t, int, Index>> arrivals;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    new_cells[rank].resize(incoming[rank].size());
    for (Index cell = 0; cell < incoming[rank].size(); ++cell) {
      const auto &[root, path, depth] = incoming[rank][cell];
      arrivals.emplace_back(root, path << (63 - spread.dim * depth), rank, cell);
    }
  }
  std::sort(arrivals.begin(), arrivals.end());
  for (const auto &[root, path, rank, cell] : arrivals)
    new_cells[rank][cell] = static_cast<Index>(n_cells++);
}

Discretisation Gathering::gather(const Discretisation &spread) const
{
  Discretisation gathered;
  gathered.dim = spread.dim;
  gathered.n_components = spread.n_components;
  gathered.basis = spread.basis;
  gathered.tree = move_with_cells(spread.tree);
  move_dofs(spread, gathered);
  move_shapes(spread, gathered);
  choose_brick_cells(gathered);
  return gathered;
}

void Gathering::move_dofs(const Discretisation &spread, Discretisation &gathered) const
{
  std::vector<GlobalIndex> owned, before(spread.dofs.n_owned());
  for (Index dof = 0; dof < before.size(); ++dof)
    before[dof] = spread.dofs.name(dof);
  for (const auto &names : send_to_host(std::move(before)))
    owned.insert(owned.end(), names.begin(), names.end());
  std::sort(owned.begin(), owned.end());
  gathered.dofs = DofTable(ranks, std::move(owned));

  struct NamedDof
  {
    GlobalIndex name;
    std::int64_t owner;
  };
  std::vector<NamedDof> named;
  named.reserve(spread.cell_dofs.size());
  for (const Index dof : spread.cell_dofs)
    named.push_back({spread.dofs.name(dof), host_of(spread.dofs.owner(dof))});
  for (const auto &[name, owner] : move_with_cells(std::move(named), spread.n_cell_dofs()))
    gathered.cell_dofs.push_back(gathered.dofs.find_or_add(name, static_cast<int>(owner)));

  DofTable::ByRank recipients(ranks.size());
  std::vector<Index> &to_host = recipients[host_of(ranks.rank())];
  to_host.resize(spread.dofs.n_owned());
  std::iota(to_host.begin(), to_host.end(), 0);
  gathered.constraints.receive(
      gathered.dofs, spread.constraints.send(spread.dofs, recipients,
                                             [&](const int rank) { return host_of(rank); }));
  gathered.constraints.pull_from_owners(gathered.dofs);
}

void Gathering::move_shapes(const Discretisation &spread, Discretisation &gathered) const
{
  std::vector<MultilinearMap> maps;
  bool curved = false;
  for (Index cell = 0; cell < spread.n_cells(); ++cell) {
    maps.push_back(spread.shapes.map(cell));
    curved = curved || spread.shapes.kind(cell) == Geometry::curved;
  }
  const Size width = ranks.any(curved) ? spread.shapes.n_points() * spread.dim * spread.dim : 0;
  std::vector<double> jacobians, of_cell;
  for (Index cell = 0; width > 0 && cell < spread.n_cells(); ++cell) {
    spread.shapes.jacobians(cell, of_cell);
    jacobians.insert(jacobians.end(), of_cell.begin(), of_cell.end());
  }

  maps = move_with_cells(std::move(maps));
  if (width > 0)
    jacobians = move_with_cells(std::move(jacobians), width);
  gathered.shapes = CellShapes(gathered.dim, gathered.basis.rule);
  for (Size cell = 0; cell < n_cells; ++cell) {
    const double *first = jacobians.data() + cell * width;
    if (width > 0)
      gathered.shapes.add(maps[cell], std::vector<double>(first, first + width), {});
    else
      gathered.shapes.add(maps[cell]);
  }
}
} // namespace lobatto::internal
