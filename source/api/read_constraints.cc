#include "api/read_constraints.h"

#include "base/fail.h"

#include <deal.II/base/mpi.h>

#include <cmath>

namespace lobatto::internal
{
namespace
{
constexpr int unknown_owner = -1;

void require_closed(const dealii::AffineConstraints<double> &constraints)
{
  require(constraints.n_constraints() == 0 || constraints.is_closed(),
          "The constraints are not closed. Call close() on them first.");
}

/// Only the lines of the cells' DoFs are read: valid programs often lack or differ on others.
void copy_lines(const dealii::AffineConstraints<double> &constraints, const GlobalIndex n_dofs,
                Discretisation &space)
{
  const Index n_in_cells = space.dofs.size();
  for (const auto &given : constraints.get_lines()) {
    require(given.index < n_dofs, "The constraints name DoF ", given.index,
            ", but the DoFHandler has ", n_dofs, " DoFs.");
    const Index dof = space.dofs.find(given.index);
    if (dof >= n_in_cells)
      continue;
    Line line;
    line.reserve(given.entries.size());
    for (const auto &[master, weight] : given.entries) {
      require(master < n_dofs && std::isfinite(weight), "The constraint on DoF ", given.index,
              " has the invalid term ", weight, " times DoF ", master, ".");
      line.push_back({space.dofs.find_or_add(master, unknown_owner), weight});
    }
    space.constraints.set(dof, std::move(line));
  }
}

void find_owners(const dealii::IndexSet &owned, DofTable &dofs)
{
  std::vector<dealii::types::global_dof_index> names;
  for (Index ghost = dofs.n_owned(); ghost < dofs.size(); ++ghost)
    names.push_back(dofs.name(ghost));
  std::sort(names.begin(), names.end());
  dealii::IndexSet ghosts(owned.size());
  ghosts.add_indices(names.begin(), names.end());
  ghosts.compress();
  const auto owners =
      dealii::Utilities::MPI::compute_index_owner(owned, ghosts, dofs.communicator().original());
  for (Size k = 0; k < names.size(); ++k)
    dofs.set_owner(dofs.find(names[k]), static_cast<int>(owners[k]));
}

bool agrees(const Line *own, const Lines &closed, const Index dof)
{
  if (own == nullptr || !closed.has(dof))
    return (own != nullptr) == closed.has(dof);
  Line difference = closed.substitute(*own);
  for (const Term &term : *closed.find(dof))
    difference.push_back({term.dof, -term.weight});
  simplify(difference, 1e-10);
  return difference.empty();
}
} // namespace

void read_constraints(const dealii::AffineConstraints<double> &constraints,
                      const dealii::IndexSet &owned, Discretisation &space)
{
  const Communicator ranks = space.dofs.communicator();
  const Index n_in_cells = space.dofs.size();
  ranks.agree([&] {
    require_closed(constraints);
    copy_lines(constraints, owned.size(), space);
  });
  if (ranks.size() == 1)
    return;

  find_owners(owned, space.dofs);
  Lines on_ghosts;
  for (Index ghost = space.dofs.n_owned(); ghost < n_in_cells; ++ghost)
    if (const Line *line = space.constraints.find(ghost))
      on_ghosts.set(ghost, *line);
  space.constraints.close(space.dofs);
  ranks.agree([&] {
    for (Index ghost = space.dofs.n_owned(); ghost < n_in_cells; ++ghost)
      require(agrees(on_ghosts.find(ghost), space.constraints, ghost), "The constraints on DoF ",
              space.dofs.name(ghost), " differ between ranks ", space.dofs.owner(ghost), " and ",
              ranks.rank(), ", which both have it in a cell of their own.");
  });
}

std::vector<std::pair<Index, double>>
read_inhomogeneities(const dealii::AffineConstraints<double> &constraints,
                     const Discretisation &space)
{
  require_closed(constraints);
  std::vector<std::pair<Index, double>> values;
  for (const auto &line : constraints.get_lines())
    if (const Index dof = space.dofs.find(line.index);
        dof < space.dofs.n_owned() && line.inhomogeneity != 0) {
      require(space.constraints.has(dof), "DoF ", line.index,
              " has a boundary value, but the space does not constrain it.");
      values.emplace_back(dof, line.inhomogeneity);
    }
  return values;
}
} // namespace lobatto::internal
