#pragma once

#include "formula.h"

#include <lobatto/load.h>
#include <lobatto/physics.h>

#include <deal.II/lac/affine_constraints.h>

#include <list>

namespace solve
{
/// The user's equation and boundary conditions, in the three forms that Lobatto takes: constraints,
/// physics and a load.
template <int dim>
class Equation
{
public:
  /// Where coefficients are evaluated.
  struct Domain
  {
    const dealii::Mapping<dim> &mapping;
    const dealii::DoFHandler<dim> &dof_handler;
    /// Those of all ranks.
    std::vector<unsigned int> boundary_ids;
  };

  /// Checks every formula, which needs no mesh.
  explicit Equation(const Settings &settings);

  unsigned int n_components() const { return components; }

  /// Hanging nodes, periodicity and Dirichlet values, closed. Collective, like the next two.
  void make_constraints(const Domain &domain, dealii::AffineConstraints<double> &constraints) const;

  lobatto::Physics physics(const Domain &domain, const lobatto::Space &space) const;
  lobatto::Load load(const Domain &domain, const lobatto::Space &space) const;

  /// Whether a constant may be added to the solution. Throws if an elastic body may shift.
  bool leaves_constant_free(const Domain &domain) const;

private:
  /// A formula for the whole mesh, and those that replace it in some materials.
  class Field
  {
  public:
    Field(const FieldText &text, unsigned int n_components, Range range);
    lobatto::Coefficient coefficient(const Domain &domain, const lobatto::Space &space) const;
    bool is_zero() const { return by_material.empty() && general.constant() == 0.; }

  private:
    const Formula<dim> &in_material(unsigned int id) const;
    lobatto::Coefficient at_points(const Domain &domain, const lobatto::Space &space) const;

    Formula<dim> general;
    std::map<unsigned int, Formula<dim>> by_material;
  };

  struct Boundary
  {
    Boundary(const BoundarySettings &settings, unsigned int n_components);

    BoundarySettings settings;
    Formula<dim> value, robin_coefficient;
  };

  /// The ids of the mesh that have a condition of this type, and their conditions.
  std::map<unsigned int, const Boundary *> boundaries_of_type(BoundarySettings::Type wanted,
                                                              const Domain &domain) const;

  EquationSettings::Type type;
  unsigned int components;
  Field diffusion, reaction, lambda, mu, source;
  std::list<Boundary> boundaries;
};
} // namespace solve
