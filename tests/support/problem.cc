#include "support/problem.h"

#include "emulation/device_under_test.h"
#include "support/reference.h"
#include "support/report.h"

#include <deal.II/base/quadrature_lib.h>

#include <optional>

namespace lobatto::testing
{
namespace
{
template <int dim>
class ProblemIn : public Problem
{
public:
  explicit ProblemIn(const Settings &settings)
      : Problem(settings), discretization(settings), own_space(make_space()),
        source(own_space.n_components(), 3, 1), boundary_flux(own_space.n_components(), -2, 2),
        equation(std::in_place, discretization, settings)
  {
    constrained.reinit(discretization.dof_handler.n_dofs());
    for (const auto dof : discretization.dof_handler.locally_owned_dofs())
      constrained[dof] = discretization.constraints.is_constrained(dof) ? 1 : 0;
    sum_over_ranks(constrained, discretization.communicator);
  }

  const Space &space() const override { return own_space; }
  Physics physics() const override { return equation->physics(own_space); }
  std::size_t n_cells() const override { return discretization.mesh->n_global_active_cells(); }
  const dealii::IndexSet &relevant_dofs() const override { return discretization.relevant_dofs; }

  const dealii::IndexSet &owned_dofs() const override
  {
    return discretization.dof_handler.locally_owned_dofs();
  }

  const dealii::AffineConstraints<double> &constraints() const override
  {
    return discretization.constraints;
  }

  Load load() const override
  {
    Load result;
    result.source = source;
    for (const unsigned int id : settings().integers("neumann"))
      result.boundary_fluxes.emplace(id, boundary_flux);
    if (has_new_boundary_values)
      result.boundary_values = &discretization.constraints;
    return result;
  }

  void change_equation(const std::string &parameter, const std::string &value) override
  {
    current_settings = current_settings.with(parameter, value);
    equation.emplace(discretization, current_settings);
    assembled.reset();
  }

  void change_boundary_values() override
  {
    discretization.make_constraints(Wave<dim>(own_space.n_components(), -3, 0.5),
                                    discretization.constraints);
    has_new_boundary_values = true;
    assembled.reset();
  }

  Space make_second_space() const override
  {
    dealii::AffineConstraints<double> none;
    none.close();
    return Space(own_space.device(), *discretization.mapping, discretization.dof_handler, none,
                 dealii::QGauss<1>(own_space.degree() + 2));
  }

  const AssembledSystem &system() const override
  {
    if (!assembled)
      assembled = reference().assemble(discretization.constraints, source, boundary_flux);
    return *assembled;
  }

  HostVector residual(const HostVector &field) const override
  {
    return reference().residual(field);
  }

  std::vector<double> to_points(const HostVector &field, const PointMapKind kind) const override
  {
    return reference().to_points(field, kind);
  }

  HostVector from_points(const std::vector<double> &numbers, const PointMapKind kind) const override
  {
    return reference().from_points(numbers, kind);
  }

private:
  Reference<dim> reference() const { return {discretization, *equation}; }

  Space make_space() const
  {
    const auto &d = discretization;
    if (d.settings.is("quadrature", "gauss") && d.settings.is("extra points", "0"))
      return Space(device_under_test(), *d.mapping, d.dof_handler, d.constraints);
    return Space(device_under_test(), *d.mapping, d.dof_handler, d.constraints, d.quadrature);
  }

  Discretization<dim> discretization;
  Space own_space;
  Wave<dim> source;
  Wave<dim> boundary_flux;
  std::optional<Equation<dim>> equation;
  bool has_new_boundary_values = false;
  mutable std::unique_ptr<AssembledSystem> assembled;
};
} // namespace

std::unique_ptr<Problem> Problem::create(const Settings &settings)
{
  switch (settings.integer("dimension")) {
  case 1:
    return std::make_unique<ProblemIn<1>>(settings);
  case 2:
    return std::make_unique<ProblemIn<2>>(settings);
  case 3:
    return std::make_unique<ProblemIn<3>>(settings);
  default:
    settings.reject("dimension");
  }
}

HostVector Problem::random_vector(const unsigned int seed) const
{
  HostVector result(n_dofs());
  for (unsigned int i = 0; i < n_dofs(); ++i)
    result[i] = noise(hash(seed, i));
  return result;
}

HostVector Problem::merge(HostVector free_entries, const HostVector &constrained_entries) const
{
  for (unsigned int i = 0; i < n_dofs(); ++i)
    if (is_constrained(i))
      free_entries[i] = constrained_entries[i];
  return free_entries;
}

HostVector Problem::free_part(const HostVector &vector) const
{
  return merge(vector, HostVector(n_dofs()));
}

HostVector Problem::product(const HostVector &x) const
{
  HostVector result(n_dofs());
  system().matrix.vmult(result, x);
  sum_over_ranks(result, communicator());
  return merge(result, x);
}

HostVector Problem::diagonal() const
{
  HostVector result(n_dofs());
  for (unsigned int i = 0; i < n_dofs(); ++i)
    result[i] = system().matrix.diag_element(i);
  sum_over_ranks(result, communicator());
  return merge(result, constrained);
}

HostVector Problem::product_by_cells(const HostVector &x) const
{
  HostVector field(n_dofs());
  for (const auto dof : owned_dofs())
    if (const auto *entries = constraints().get_constraint_entries(dof))
      for (const auto &[master, weight] : *entries)
        field[dof] += weight * x[master];
  sum_over_ranks(field, communicator());
  return merge(residual(merge(x, field)), x);
}

void Problem::describe() const
{
  out() << "  " << n_cells() << " cells, " << n_dofs() << " DoFs, "
        << std::lround(constrained.l1_norm()) << " constrained" << std::endl;
}
} // namespace lobatto::testing
