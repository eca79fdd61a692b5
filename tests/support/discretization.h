#pragma once

#include "support/meshes.h"

#include <deal.II/base/function.h>

#include <deal.II/dofs/dof_handler.h>

#include <deal.II/fe/mapping.h>

#include <deal.II/lac/affine_constraints.h>
#include <deal.II/lac/vector.h>

namespace lobatto::testing
{
/// Tests keep all entries of a vector on every rank.
using HostVector = dealii::Vector<double>;

/// The deal.II objects that a program hands to Lobatto.
template <int dim>
class Discretization
{
public:
  explicit Discretization(const Settings &settings);

  /// The closed constraints of the case, with these Dirichlet values.
  void make_constraints(const dealii::Function<dim> &boundary_values,
                        dealii::AffineConstraints<double> &result) const;

  /// The function at the support points of the undisplaced, straight-sided cells.
  HostVector interpolate(const dealii::Function<dim> &function) const;

  Settings settings;
  std::unique_ptr<dealii::Triangulation<dim>> mesh;
  MPI_Comm communicator;
  dealii::DoFHandler<dim> dof_handler;
  dealii::IndexSet relevant_dofs;
  dealii::Quadrature<1> quadrature;

private:
  dealii::DoFHandler<dim> displacement_dofs;
  HostVector displacement;

public:
  /// Declared after the displacement, which it may refer to.
  std::unique_ptr<dealii::Mapping<dim>> mapping;
  dealii::AffineConstraints<double> constraints;
};

/// Adds up the parts that the ranks hold.
void sum_over_ranks(HostVector &vector, MPI_Comm communicator);
} // namespace lobatto::testing
