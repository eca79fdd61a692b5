#pragma once

#include "space/function_space.h"

#include <deal.II/base/quadrature.h>

#include <deal.II/dofs/dof_handler.h>

#include <deal.II/fe/mapping.h>

#include <deal.II/lac/affine_constraints.h>

#include <optional>

namespace lobatto::internal
{
/// The space on the active cells, or on those of `level`. Without a `quadrature` it takes Gauss's
/// of degree + 1 points. Collective.
template <int dim>
std::shared_ptr<const FunctionSpace>
read_space(const std::shared_ptr<Backend> &device, const Communicator &ranks,
           const dealii::Mapping<dim> &mapping, const dealii::DoFHandler<dim> &dof_handler,
           std::optional<unsigned int> level, const dealii::AffineConstraints<double> &constraints,
           const dealii::Quadrature<1> *quadrature);
} // namespace lobatto::internal
