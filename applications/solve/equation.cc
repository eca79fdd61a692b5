#include "equation.h"

#include "errors.h"

#include "deal_ii/versions.h"

#include <lobatto/dirichlet_boundary.h>

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_values.h>

#include <deal.II/numerics/vector_tools_boundary.h>

namespace solve
{
using namespace dealii;

namespace
{
using BoundaryType = BoundarySettings::Type;
using EquationType = EquationSettings::Type;

/// A constant is passed as a number, which takes no memory and has the fastest kernels.
template <int dim>
lobatto::Coefficient to_coefficient(const Formula<dim> &formula)
{
  if (formula.constant())
    return *formula.constant();
  return static_cast<const Function<dim> &>(formula);
}

ComponentMask fixed_components(const BoundarySettings &boundary, const unsigned int n_components,
                               const bool with_pressure = false)
{
  ComponentMask mask(n_components + (with_pressure ? 1 : 0), boundary.components.empty());
  if (with_pressure)
    mask.set(n_components, false);
  for (const unsigned int component : boundary.components)
    mask.set(component, true);
  return mask;
}
} // namespace

template <int dim>
Equation<dim>::Field::Field(const FieldText &text, const unsigned int n_components,
                            const Range range, const bool with_pressure)
    : general(text.general, n_components, range, with_pressure)
{
  for (const auto &[section, formula] : text.by_section)
    by_section.try_emplace(section, formula, n_components, range, with_pressure);
}

template <int dim>
const Formula<dim> &Equation<dim>::Field::in_material(const Domain &domain,
                                                      const unsigned int id) const
{
  for (const Match &match : domain.materials.matches.at(id))
    if (by_section.count(match.section) > 0)
      return by_section.at(match.section);
  return general;
}

template <int dim>
lobatto::Coefficient Equation<dim>::Field::coefficient(const Domain &domain,
                                                       const lobatto::Space &space) const
{
  if (by_section.empty())
    return to_coefficient(general);

  std::map<types::material_id, double> constants;
  for (const auto &[id, matches] : domain.materials.matches) {
    const auto constant = in_material(domain, id).constant();
    if (!constant)
      return at_points(domain, space);
    constants[id] = *constant;
  }
  return constants;
}

template <int dim>
lobatto::Coefficient Equation<dim>::Field::all_entries(const Domain &domain,
                                                       const lobatto::Space &space) const
{
  if (by_section.empty())
    return static_cast<const Function<dim> &>(general);
  return at_points(domain, space);
}

template <int dim>
lobatto::Coefficient Equation<dim>::Field::at_points(const Domain &domain,
                                                     const lobatto::Space &space) const
{
  FEValues<dim> fe_values(domain.mapping, domain.dof_handler.get_fe(),
                          QGauss<dim>(space.degree() + 1), update_quadrature_points);
  std::vector<double> values;
  agree_on_errors([&] {
    for (const auto &cell : domain.dof_handler.active_cell_iterators()) {
      if (!cell->is_locally_owned())
        continue;
      fe_values.reinit(cell);
      const Formula<dim> &formula = in_material(domain, cell->material_id());
      for (const Point<dim> &point : fe_values.get_quadrature_points())
        for (unsigned int component = 0; component < general.n_components; ++component)
          values.push_back(formula.value(point, component));
    }
  });
  lobatto::PointValues<double> point_values(space, general.n_components);
  point_values.copy_from(values);
  return point_values;
}

template <int dim>
void Equation<dim>::Field::set_time(const double time, const double factor)
{
  const auto set = [&](Formula<dim> &formula) {
    formula.set_time(time);
    formula.factor = factor;
  };
  set(general);
  for (auto &[section, formula] : by_section)
    set(formula);
}

template <int dim>
bool Equation<dim>::Field::varies_in_time() const
{
  return general.varies_in_time() ||
         std::any_of(by_section.begin(), by_section.end(),
                     [](const auto &entry) { return entry.second.varies_in_time(); });
}

template <int dim>
Equation<dim>::Boundary::Boundary(const BoundarySettings &settings, const unsigned int n_components,
                                  const bool with_pressure)
    : settings(settings), value(settings.value, n_components, Range::any, with_pressure),
      robin_coefficient(settings.robin_coefficient, 1, Range::not_negative)
{
  if (settings.direction >= dim)
    fail("A periodic boundary has the Direction z, but the dimension is 2.");
  for (const unsigned int component : settings.components)
    if (n_components == 1 || component >= n_components)
      fail("A boundary's Components name ", "xyz"[component], ", but the solution ",
           n_components == 1 ? "is a scalar." : "has x and y only.");
}

template <int dim>
Equation<dim>::Equation(const Settings &settings)
    : type(settings.equation.type), components(settings.equation.has_vector() ? dim : 1),
      has_pressure(settings.equation.has_pressure()), is_discontinuous(settings.is_discontinuous),
      streamline_factor(settings.equation.streamline_factor),
      diffusion(settings.equation.diffusion, 1, Range::positive),
      reaction(settings.equation.reaction, 1, Range::any),
      lambda(settings.equation.lambda, 1,
             settings.equation.is_mixed ? Range::positive : Range::any),
      mu(settings.equation.mu, 1, Range::positive),
      capacity(settings.equation.capacity, 1, Range::positive),
      viscosity(settings.equation.viscosity, 1, Range::positive),
      velocity(settings.equation.velocity, dim, Range::any),
      source(settings.equation.source, components, Range::any, has_pressure),
      initial(settings.equation.initial_value)
{
  if (has_pressure && (settings.degree < 2 || settings.degree > 8))
    fail("With a pressure the degree must be 2 to 8, not ", settings.degree, ".");
  if (is_discontinuous && settings.equation.has_vector())
    fail("The discontinuous method is for a scalar u, not for elasticity or stokes.");
  for (const BoundarySettings &boundary : settings.boundaries)
    boundaries.emplace_back(boundary, components, has_pressure);
}

template <int dim>
auto Equation<dim>::boundaries_of_type(const BoundaryType wanted, const Domain &domain) const
    -> ById
{
  ById result;
  for (const auto &[id, matches] : domain.boundaries.matches) {
    const Boundary &boundary = matches.empty() ? boundaries.back() : boundaries[matches[0].section];
    if (boundary.settings.type == wanted)
      result[id] = &boundary;
  }
  return result;
}

template <int dim>
auto Equation<dim>::dirichlet_boundaries(const bool weak, const Domain &domain) const -> ById
{
  return weak == is_discontinuous ? boundaries_of_type(BoundaryType::dirichlet, domain) : ById();
}

template <int dim>
void Equation<dim>::make_ties(const Domain &domain, AffineConstraints<double> &constraints) const
{
  const DoFHandler<dim> &dof_handler = domain.dof_handler;
  const IndexSet relevant_dofs = DoFTools::extract_locally_relevant_dofs(dof_handler);
  lobatto::internal::reinit_constraints(constraints, dof_handler.locally_owned_dofs(),
                                        relevant_dofs);
  if (is_discontinuous)
    return;
  DoFTools::make_hanging_node_constraints(dof_handler, constraints);
  for (std::size_t section = 0; section < boundaries.size(); ++section)
    if (const auto &periodic = boundaries[section].settings;
        periodic.type == BoundaryType::periodic)
      DoFTools::make_periodicity_constraints(dof_handler, domain.boundaries.of_label({section, 0}),
                                             domain.boundaries.of_label({section, 1}),
                                             periodic.direction, constraints);
}

template <int dim>
void Equation<dim>::make_constraints(const Domain &domain,
                                     AffineConstraints<double> &constraints) const
{
  make_ties(domain, constraints);
  agree_on_errors([&] {
    for (const auto &[id, boundary] : dirichlet_boundaries(false, domain))
      VectorTools::interpolate_boundary_values(
          domain.mapping, domain.dof_handler, id, boundary->value, constraints,
          fixed_components(boundary->settings, components, has_pressure));
  });
  constraints.close();
}

template <int dim>
lobatto::Physics Equation<dim>::physics(const Domain &domain, const lobatto::Space &space) const
{
  const auto in_cells = [&]() -> lobatto::Physics {
    if (type == EquationType::poisson)
      return lobatto::Laplace(diffusion.coefficient(domain, space));
    if (type == EquationType::stokes)
      return lobatto::Stokes(viscosity.coefficient(domain, space));
    if (type == EquationType::convection_diffusion)
      return lobatto::ConvectionDiffusion(diffusion.coefficient(domain, space),
                                          velocity.all_entries(domain, space))
          .with_streamline_diffusion(streamline_factor);
    if (has_pressure)
      return lobatto::MixedElasticity(lambda.coefficient(domain, space),
                                      mu.coefficient(domain, space));
    if (type != EquationType::elasticity)
      return lobatto::Helmholtz(
          diffusion.coefficient(domain, space),
          (type == EquationType::heat ? capacity : reaction).coefficient(domain, space));
    return lobatto::Elasticity(lambda.coefficient(domain, space), mu.coefficient(domain, space));
  };
  lobatto::Physics result = in_cells();
  for (const auto &[id, boundary] : boundaries_of_type(BoundaryType::robin, domain))
    result = result.with_robin(id, to_coefficient(boundary->robin_coefficient));
  for (const auto &[id, boundary] : dirichlet_boundaries(true, domain))
    result = result.with_dirichlet(id);
  return result;
}

template <int dim>
lobatto::Load Equation<dim>::load(const Domain &domain, const lobatto::Space &space) const
{
  lobatto::Load result{source.coefficient(domain, space)};
  for (const ById &with_data :
       {boundaries_of_type(BoundaryType::neumann, domain),
        boundaries_of_type(BoundaryType::robin, domain), dirichlet_boundaries(true, domain)})
    for (const auto &[id, boundary] : with_data)
      result.boundary_fluxes.emplace(id, to_coefficient(boundary->value));
  return result;
}

template <int dim>
void Equation<dim>::set_time(const double time, const double factor_of_capacity)
{
  diffusion.set_time(time);
  capacity.set_time(time, factor_of_capacity);
  source.set_time(time);
  for (Boundary &boundary : boundaries) {
    boundary.value.set_time(time);
    boundary.robin_coefficient.set_time(time);
  }
}

template <int dim>
bool Equation<dim>::physics_varies_in_time() const
{
  return diffusion.varies_in_time() || capacity.varies_in_time() ||
         std::any_of(boundaries.begin(), boundaries.end(), [](const Boundary &boundary) {
           return boundary.robin_coefficient.varies_in_time();
         });
}

template <int dim>
bool Equation<dim>::load_varies_in_time() const
{
  return source.varies_in_time() || (is_discontinuous && diffusion.varies_in_time()) ||
         std::any_of(boundaries.begin(), boundaries.end(), [&](const Boundary &boundary) {
           return (is_discontinuous || boundary.settings.type != BoundaryType::dirichlet) &&
                  boundary.value.varies_in_time();
         });
}

template <int dim>
lobatto::Physics Equation<dim>::mass(const Domain &domain, const lobatto::Space &space) const
{
  return lobatto::Mass(capacity.coefficient(domain, space));
}

template <int dim>
std::function<void()> Equation<dim>::boundary_update(const Domain &domain,
                                                     const lobatto::Space &space) const
{
  const ById fixed = dirichlet_boundaries(false, domain);
  if (std::none_of(fixed.begin(), fixed.end(),
                   [](const auto &entry) { return entry.second->value.varies_in_time(); }))
    return [] {};
  AffineConstraints<double> ties;
  make_ties(domain, ties);
  ties.close();
  // The lowest id comes last, and so holds where two meet.
  std::vector<std::pair<lobatto::DirichletBoundary, const Formula<dim> *>> parts;
  for (auto entry = fixed.rbegin(); entry != fixed.rend(); ++entry)
    parts.emplace_back(lobatto::DirichletBoundary(space, domain.mapping, domain.dof_handler,
                                                  {entry->first}, {}, &ties),
                       &entry->second->value);
  return [parts] {
    for (const auto &[part, formula] : parts)
      part.set_values(to_coefficient(*formula));
  };
}

template <int dim>
auto Equation<dim>::supports(const Domain &domain) const -> std::map<unsigned int, Support>
{
  std::map<unsigned int, Support> result;
  for (const auto &[id, boundary] : boundaries_of_type(BoundaryType::dirichlet, domain))
    result[id] = {fixed_components(boundary->settings, components), nullptr};
  for (const auto &[id, boundary] : boundaries_of_type(BoundaryType::robin, domain))
    result[id] = {ComponentMask(components, true), &boundary->robin_coefficient};
  return result;
}

template <int dim>
const Formula<dim> *Equation<dim>::reaction_in(const Domain &domain,
                                               const unsigned int material_id) const
{
  if (type != EquationType::helmholtz)
    return nullptr;
  const Formula<dim> &formula = reaction.in_material(domain, material_id);
  return formula.constant() == 0. ? nullptr : &formula;
}

template class Equation<2>;
template class Equation<3>;
} // namespace solve
