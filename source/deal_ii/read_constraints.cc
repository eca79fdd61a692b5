#include "deal_ii/read_constraints.h"

#include "base/fail.h"
#include "base/phases.h"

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
  Size n_rows = 0, n_summands = 0;
  for (const auto &given : constraints.get_lines()) {
    n_rows += given.entries.empty() ? 0 : 1;
    n_summands += given.entries.size();
  }
  numbering.constraints.reserve(n_in_cells, n_rows, n_summands);
  for (const auto &given : constraints.get_lines()) {
    if (given.index >= n_dofs)
      fail("The constraints name DoF ", given.index, ", but the DoFHandler has ", n_dofs, " DoFs.");
    const Index dof = numbering.dofs.find(given.index);
    if (dof >= n_in_cells)
      continue;
    numbering.constraints.set(dof, given.entries.size(), [&](const Size k) {
      const auto [master, weight] = given.entries[k];
      if (master >= n_dofs || !std::isfinite(weight))
        fail("The constraint on DoF ", given.index, " has the invalid term ", weight, " times DoF ",
             master, ".");
      return Summand{numbering.dofs.find_or_add(master), weight};
    });
  }
}

bool agrees(const Substitutions &own, const Substitutions &closed, const Index dof)
{
  if (!own.has(dof) || !closed.has(dof))
    return own.has(dof) == closed.has(dof);
  thread_local Combination difference;
  closed.substitute(own.of(dof), 0, difference);
  for (const Summand summand : closed.of(dof))
    difference.push_back({summand.dof, -summand.weight});
  simplify(difference, 1e-10);
  return difference.empty();
}
} // namespace

void read_constraints(const dealii::AffineConstraints<double> &constraints,
                      const GlobalIndex n_dofs, Numbering &numbering)
{
  const PhaseScope phase(Phase::constraints);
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
    if (numbering.constraints.has(ghost))
      on_ghosts.set(ghost, numbering.constraints.of(ghost));
  numbering.constraints.close(numbering.dofs);
  ranks.agree([&] {
    for (Index ghost = numbering.dofs.n_owned(); ghost < n_in_cells; ++ghost)
      if (!agrees(on_ghosts, numbering.constraints, ghost))
        fail("The constraints on DoF ", numbering.dofs.name(ghost), " differ between ranks ",
             numbering.dofs.owner(ghost), " and ", ranks.rank(),
             ", which both have it in a cell of their own.");
  });
}

void read_owners_constraints(const dealii::AffineConstraints<double> &constraints,
                             const GlobalIndex n_dofs, Numbering &numbering)
{
  const Communicator ranks = numbering.dofs.communicator();
  ranks.agree([&] { copy_constraints(constraints, n_dofs, numbering); });
  if (ranks.size() == 1)
    return;
  numbering.dofs.find_owners(n_dofs, "DoF");
  numbering.constraints.push_to_owners(numbering.dofs);
  numbering.constraints.close(numbering.dofs);
}

Inhomogeneities read_inhomogeneities(const dealii::AffineConstraints<double> &constraints,
                                     const OwnedNames &owned, const DofSet &constrained)
{
  require_closed(constraints);
  Inhomogeneities values;
  for (const auto &given : constraints.get_lines())
    if (const Index dof = given.inhomogeneity != 0 ? owned.find(given.index) : no_index;
        dof != no_index) {
      require(constrained.contains(dof), "DoF ", given.index,
              " has a boundary value, but the space does not constrain it.");
      values.push_back({dof, given.inhomogeneity});
    }
  return values;
}
} // namespace lobatto::internal
