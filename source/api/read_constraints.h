#pragma once

#include "setup/discretisation.h"

#include <deal.II/lac/affine_constraints.h>

#include <utility>
#include <vector>

namespace lobatto::internal
{
/// Fills `space.constraints`, and finds the owners of all ghosts. Before, `space.dofs` has just the
/// cells' DoFs. Collective.
void read_constraints(const dealii::AffineConstraints<double> &constraints,
                      const dealii::IndexSet &owned, Discretisation &space);

/// The owned DoFs with an inhomogeneity. Throws if the space does not constrain one of them.
std::vector<std::pair<Index, double>>
read_inhomogeneities(const dealii::AffineConstraints<double> &constraints,
                     const Discretisation &space);
} // namespace lobatto::internal
