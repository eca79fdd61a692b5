#pragma once

#include "formula.h"
#include "input/sections.h"

#include <lobatto/load.h>
#include <lobatto/physics.h>

#include <deal.II/lac/affine_constraints.h>

#include <deque>
#include <functional>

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
    const Ids &materials, &boundaries;
  };

  /// A boundary condition that resists motion.
  struct Support
  {
    dealii::ComponentMask components;
    /// The Robin coefficient, or null for a Dirichlet condition.
    const Formula<dim> *stiffness;
  };

  /// Checks every formula, which needs no mesh.
  explicit Equation(const Settings &settings);

  /// Of u. A pressure follows them.
  unsigned int n_components() const { return components; }

  /// Hanging nodes, periodicity and Dirichlet values, closed. Discontinuous elements have those in
  /// the physics and the load instead. Collective, like the next two.
  void make_constraints(const Domain &domain, dealii::AffineConstraints<double> &constraints) const;

  /// For heat, that of a time step: the diffusion, and the capacity times its factor.
  lobatto::Physics physics(const Domain &domain, const lobatto::Space &space) const;
  lobatto::Load load(const Domain &domain, const lobatto::Space &space) const;

  // For heat.

  void set_time(double time, double factor_of_capacity);
  bool physics_varies_in_time() const;
  bool load_varies_in_time() const;
  lobatto::Physics mass(const Domain &domain, const lobatto::Space &space) const;
  const Formula<dim> &initial_value() const { return initial; }

  /// A call that gives the space the Dirichlet values of the present time. Both are collective.
  std::function<void()> boundary_update(const Domain &domain, const lobatto::Space &space) const;

  /// By boundary id.
  std::map<unsigned int, Support> supports(const Domain &domain) const;
  /// Null if the equation has no reaction in this material.
  const Formula<dim> *reaction_in(const Domain &domain, unsigned int material_id) const;

private:
  /// A formula for the whole mesh, and those that replace it in some materials.
  class Field
  {
  public:
    Field(const FieldText &text, unsigned int n_components, Range range,
          bool with_pressure = false);
    lobatto::Coefficient coefficient(const Domain &domain, const lobatto::Space &space) const;
    /// The same, but never one number for all components.
    lobatto::Coefficient all_entries(const Domain &domain, const lobatto::Space &space) const;
    const Formula<dim> &in_material(const Domain &domain, unsigned int id) const;
    void set_time(double time, double factor = 1);
    bool varies_in_time() const;

  private:
    lobatto::Coefficient at_points(const Domain &domain, const lobatto::Space &space) const;

    Formula<dim> general;
    std::map<std::size_t, Formula<dim>> by_section;
  };

  struct Boundary
  {
    Boundary(const BoundarySettings &settings, unsigned int n_components, bool with_pressure);

    BoundarySettings settings;
    Formula<dim> value, robin_coefficient;
  };

  /// Hanging nodes and periodicity.
  void make_ties(const Domain &domain, dealii::AffineConstraints<double> &constraints) const;

  using ById = std::map<unsigned int, const Boundary *>;

  /// The ids of the mesh that have a condition of this type, and their conditions.
  ById boundaries_of_type(BoundarySettings::Type wanted, const Domain &domain) const;
  /// Those whose values are imposed by terms on faces, or else by constraints.
  ById dirichlet_boundaries(bool weak, const Domain &domain) const;

  EquationSettings::Type type;
  unsigned int components;
  bool has_pressure, is_discontinuous;
  double streamline_factor;
  Field diffusion, reaction, lambda, mu, capacity, viscosity, velocity, source;
  Formula<dim> initial;
  std::deque<Boundary> boundaries;
};
} // namespace solve
