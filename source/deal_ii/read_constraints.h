#pragma once

#include "space/field_constraints.h"

#include <deal.II/lac/affine_constraints.h>

namespace lobatto::internal
{
/// Fills the constraints, and finds the owners of all ghosts. Before, the numbering has just the
/// cells' DoFs. Collective.
void read_constraints(const dealii::AffineConstraints<double> &constraints, GlobalIndex n_dofs,
                      Numbering &numbering);

/// The same where ranks may know different constraints of a DoF. Its owner's holds, or else
/// another.
void read_owners_constraints(const dealii::AffineConstraints<double> &constraints,
                             GlobalIndex n_dofs, Numbering &numbering);

/// The owned DoFs with an inhomogeneity. Throws if one of them is not `constrained`.
Inhomogeneities read_inhomogeneities(const dealii::AffineConstraints<double> &constraints,
                                     const OwnedNames &owned, const DofSet &constrained);
} // namespace lobatto::internal
