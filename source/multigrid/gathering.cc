#include "multigrid/gathering.h"

#include "multigrid/coarsening.h"

#include <numeric>
#include <tuple>

namespace lobatto::internal
{
// Sorting depth first joins the families that the ranks had split.
Gathering::Gathering(const FunctionSpace &spread, const int stride)
    : ranks(spread.communicator()), stride(stride), new_cells(ranks.size())
{
  const auto incoming = send_to_host(spread.mesh->tree);
  std::vector<std::tuple<std::uint64_t, std::uint64_t, int, Index>> arrivals;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    new_cells[rank].resize(incoming[rank].size());
    for (Index cell = 0; cell < incoming[rank].size(); ++cell) {
      const auto &[root, path, depth] = incoming[rank][cell];
      arrivals.emplace_back(root, path << (63 - spread.dim() * depth), rank, cell);
    }
  }
  std::sort(arrivals.begin(), arrivals.end());
  for (const auto &[root, path, rank, cell] : arrivals)
    new_cells[rank][cell] = static_cast<Index>(n_cells++);
}

std::shared_ptr<const FunctionSpace> Gathering::gather(const FunctionSpace &spread) const
{
  std::vector<TreePosition> tree = move_with_cells(spread.mesh->tree);
  Numbering numbering = move_dofs(spread.numbering);
  CellShapes shapes = move_shapes(spread.mesh->shapes, spread.basis.rule);
  return make_coarse_space(
      std::make_shared<Mesh>(spread.mesh->device, std::move(tree), std::move(shapes)), spread.basis,
      std::move(numbering));
}

Numbering Gathering::move_dofs(const Numbering &spread) const
{
  std::vector<GlobalIndex> owned;
  for (const auto &names : send_to_host(spread.dofs.owned().all()))
    owned.insert(owned.end(), names.begin(), names.end());
  std::sort(owned.begin(), owned.end());
  Numbering gathered{spread.n_components, spread.n_nodes, DofTable(ranks, std::move(owned))};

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
  return gathered;
}

CellShapes Gathering::move_shapes(const CellShapes &spread, const Rule &rule) const
{
  const int dim = spread.dimension();
  const std::vector<double> points = tensor_points(dim, rule.points);
  const Size width = ranks.any(spread.has_curved_cells()) ? points.size() * dim : 0;
  std::vector<MultilinearMap> maps;
  std::vector<double> jacobians, of_cell;
  for (Index cell = 0; cell < spread.size(); ++cell) {
    maps.push_back(spread.map(cell));
    if (width > 0)
      spread.jacobians(cell, points, of_cell);
    jacobians.insert(jacobians.end(), of_cell.begin(), of_cell.end());
  }

  maps = move_with_cells(std::move(maps));
  if (width > 0)
    jacobians = move_with_cells(std::move(jacobians), width);
  CellShapes gathered(dim, rule);
  for (Size cell = 0; cell < n_cells; ++cell) {
    const double *first = jacobians.data() + cell * width;
    if (width > 0)
      gathered.add(maps[cell], std::vector<double>(first, first + width), {});
    else
      gathered.add(maps[cell]);
  }
  return gathered;
}
} // namespace lobatto::internal
