#pragma once

#include "formula.h"
#include "mesh.h"
#include "report.h"

#include <deal.II/dofs/dof_handler.h>

#include <deal.II/fe/mapping_q.h>

#include <deal.II/lac/la_parallel_vector.h>

namespace solve
{
using HostVector = dealii::LinearAlgebra::distributed::Vector<double>;

/// A solution on the host, with its ghost values. All functions on it are collective.
template <int dim>
struct Solution
{
  const dealii::MappingQ<dim> &mapping;
  const dealii::DoFHandler<dim> &dof_handler;
  const HostVector &values;
};

/// The one after them, if there is one, is a pressure.
template <int dim>
unsigned int n_components_of_u(const Solution<dim> &solution)
{
  return std::min<unsigned int>(solution.dof_handler.get_fe().n_components(), dim);
}

struct Integrals
{
  std::vector<double> of_components;
  double volume = 0;
};

template <int dim>
Integrals integrate(const Solution<dim> &solution);

/// Of u.
template <int dim>
ErrorNorms measure_errors(const Solution<dim> &solution, const Formula<dim> &exact);

/// Flags the cells where the gradient jumps most for refinement, and least for coarsening.
template <int dim>
void flag_cells(Mesh<dim> &mesh, const Solution<dim> &solution, const RefinementSettings &settings);
} // namespace solve
