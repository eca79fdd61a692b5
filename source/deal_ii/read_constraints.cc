#include "deal_ii/read_constraints.h"

#include "base/fail.h"

#include <cmath>

namespace lobatto::internal
{
namespace
{
void require_closed(const dealii::AffineConstraints<double> &constraints)
{
  require(constraints.n_constraints() == 0 || constraints.is_closed(),
          "The constraints are not closed. Call close() on them first.");
}

/// Only the constraints of the cells' DoFs are read: valid programs often lack or differ on others.
void copy_constraints(const dealii::AffineConstraints<double> &constraints,
                      const GlobalIndex n_dofs, Numbering &numbering)
{
  const Index n_in_cells = numbering.dofs.size();
  for (const auto &given : constraints.get_lines()) {
    require(given.index < n_dofs, "The constraints name DoF ", given.index,
            ", but the DoFHandler has ", n_dofs, " DoFs.");
    const Index dof = numbering.dofs.find(given.index);
    if (dof >= n_in_cells)
      continue;
    Combination combination;
    combination.reserve(given.entries.size());
    for (const auto &[master, weight] : given.entries) {
      require(master < n_dofs && std::isfinite(weight), "The constraint on DoF ", given.index,
              " has the invalid term ", weight, " times DoF ", master, ".");
      combination.push_back({numbering.dofs.find_or_add(master), weight});
    }
    numbering.constraints.set(dof, std::move(combination));
  }
}

bool agrees(const Combination *own, const Substitutions &closed, const Index dof)
{
  if (own == nullptr || !closed.has(dof))
    return (own != nullptr) == closed.has(dof);
  Combination difference = closed.substitute(*own);
  for (const Summand &summand : *closed.find(dof))
    difference.push_back({summand.dof, -summand.weight});
  simplify(difference, 1e-10);
  return difference.empty();
}
} // namespace

void read_constraints(const dealii::AffineConstraints<double> &constraints,
                      const GlobalIndex n_dofs, Numbering &numbering)
{
  const Communicator ranks = numbering.dofs.communicator();
  const Index n_in_cells = numbering.dofs.size();
  ranks.agree([&] {
    require_closed(constraints);
    copy_constraints(constraints, n_dofs, numbering);
  });
  if (ranks.size() == 1)
    return;

  numbering.dofs.find_owners(n_dofs, "DoF");
  Substitutions on_ghosts;
  for (Index ghost = numbering.dofs.n_owned(); ghost < n_in_cells; ++ghost)
    if (const Combination *combination = numbering.constraints.find(ghost))
      on_ghosts.set(ghost, *combination);
  numbering.constraints.close(numbering.dofs);
  ranks.agree([&] {
    for (Index ghost = numbering.dofs.n_owned(); ghost < n_in_cells; ++ghost)
      require(agrees(on_ghosts.find(ghost), numbering.constraints, ghost),
              "The constraints on DoF ", numbering.dofs.name(ghost), " differ between ranks ",
              numbering.dofs.owner(ghost), " and ", ranks.rank(),
              ", which both have it in a cell of their own.");
  });
}

Numbering::Inhomogeneities
read_inhomogeneities(const dealii::AffineConstraints<double> &constraints,
                     const Numbering &numbering)
{
  require_closed(constraints);
  Numbering::Inhomogeneities values;
  for (const auto &given : constraints.get_lines())
    if (const Index dof = numbering.dofs.find(given.index);
        dof < numbering.dofs.n_owned() && given.inhomogeneity != 0) {
      require(numbering.constraints.has(dof), "DoF ", given.index,
              " has a boundary value, but the space does not constrain it.");
      values.emplace_back(dof, given.inhomogeneity);
    }
  return values;
}
} // namespace lobatto::internal
