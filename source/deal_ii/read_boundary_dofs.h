#pragma once

#include "operators/boundary_values.h"

#include <deal.II/dofs/dof_handler.h>

#include <deal.II/fe/component_mask.h>
#include <deal.II/fe/mapping.h>

#include <deal.II/lac/affine_constraints.h>

#include <set>

namespace lobatto::internal
{
/// Without `ties`, those are the hanging nodes. Collective.
template <int dim>
BoundaryDofs read_boundary_dofs(const FunctionSpace &space, const dealii::Mapping<dim> &mapping,
                                const dealii::DoFHandler<dim> &dof_handler,
                                const std::set<dealii::types::boundary_id> &ids,
                                const dealii::ComponentMask &components,
                                const dealii::AffineConstraints<double> *ties);
} // namespace lobatto::internal
