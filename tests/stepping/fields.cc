// What time steps do to whole fields, against deal.II's constraints.

#include "nonlinear/integrals.h"
#include "support/compare.h"
#include "support/driver.h"
#include "support/functions.h"
#include "support/hash.h"
#include "support/nonlinear_physics.h"

#include "emulation/device_under_test.h"

#include <lobatto/lobatto.h>

namespace lobatto::testing::fields
{
template <int dim>
class Checks
{
public:
  explicit Checks(const Settings &settings)
      : input(settings), space(device_under_test(), *input.mapping, input.dof_handler,
                               input.constraints, input.quadrature)
  {
  }

  void run(const std::string &name)
  {
    const std::map<std::string, void (Checks::*)()> all = {
        {"distribute", &Checks::distribute},   {"boundary values", &Checks::boundary_values},
        {"lumped mass", &Checks::lumped_mass}, {"no lumped mass", &Checks::no_lumped_mass},
        {"entries", &Checks::entries},         {"errors", &Checks::errors}};
    (this->*all.at(name))();
  }

private:
  HostVector random_vector(const unsigned int seed) const
  {
    HostVector result(space.n_dofs());
    for (unsigned int i = 0; i < result.size(); ++i)
      result[i] = noise(hash(seed, i));
    return result;
  }

  /// Each rank does its own lines.
  HostVector distributed(const dealii::AffineConstraints<double> &constraints,
                         const HostVector &vector, const bool to_zero = false) const
  {
    HostVector result(vector.size());
    for (const auto i : input.dof_handler.locally_owned_dofs())
      if (!constraints.is_constrained(i))
        result[i] = vector[i];
      else if (!to_zero) {
        result[i] = constraints.get_inhomogeneity(i);
        for (const auto &[master, weight] : *constraints.get_constraint_entries(i))
          result[i] += weight * vector[master];
      }
    sum_over_ranks(result, input.communicator);
    return result;
  }

  template <typename Number>
  void compare_distribute(const std::string &name,
                          const dealii::AffineConstraints<double> &constraints) const
  {
    Vector<Number> u = to_device<Number>(space, random_vector(1));
    space.distribute(u);
    check_at_most(name, relative_error(to_host(u), distributed(constraints, random_vector(1))),
                  tolerance<Number>);
  }

  void distribute()
  {
    compare_distribute<double>("distribute", input.constraints);
    compare_distribute<float>("in float", input.constraints);
    Vector<double> u = to_device<double>(space, random_vector(1));
    space.set_zero(u);
    check("set_zero", to_host(u) == distributed(input.constraints, random_vector(1), true));
  }

  void boundary_values()
  {
    const Settings &settings = input.settings;
    const std::vector<unsigned int> ids = settings.integers("dirichlet");
    dealii::ComponentMask mask(space.n_components(), settings.is("dirichlet component", "all"));
    if (!settings.is("dirichlet component", "all"))
      mask.set(settings.integer("dirichlet component"), true);
    const Discretization<dim> unfixed(settings.with("dirichlet", ""));
    const DirichletBoundary boundary(space, *input.mapping, input.dof_handler,
                                     {ids.begin(), ids.end()}, mask,
                                     settings.is("periodic", "") ? nullptr : &unfixed.constraints);
    const Operator<double> A(space, Laplace());
    for (const double phase : {1., 2.}) {
      const Wave<dim> values(space.n_components(), 3, phase);
      dealii::AffineConstraints<double> expected;
      input.make_constraints(values, expected);
      const Vector<double> b = A.compute_right_hand_side({1., {}, &expected});
      boundary.set_values(values);
      compare_distribute<double>("new boundary values", expected);
      check_at_most("their lifting",
                    relative_error(to_host(A.compute_right_hand_side({1.})), to_host(b)), 1e-12);
      check_throws("values that are not finite", "not finite", [&] { boundary.set_values(NAN); });
      compare_distribute<double>("those change nothing", expected);
    }
  }

  void lumped_mass()
  {
    const Wave<dim> density;
    HostVector expected = integrate_by_cells<dim>(
        input, HostVector(space.n_dofs()), [&](const auto & /*field*/, const Place<dim> &place) {
          const double value = density.value(place.x, 0);
          return FieldSample<dim>{{{value, value, value}}, {}};
        });
    for (double &entry : expected)
      entry = entry != 0 ? 1 / entry : 0;
    const Operator<double> mass(space, Mass(density));
    check_at_most("inverse lumped mass",
                  relative_error(to_host(mass.compute_inverse_lumped_mass()), expected), 1e-11);
  }

  void no_lumped_mass()
  {
    check_throws("a lumped mass with slip", "slip",
                 [&] { Operator<double>(space, Mass()).compute_inverse_lumped_mass(); });
  }

  template <typename Number>
  void compare_entries(const std::string &name) const
  {
    const HostVector a = random_vector(1), b = random_vector(2), shift = random_vector(3);
    HostVector new_a = a, new_b = b;
    for (unsigned int i = 0; i < a.size(); ++i) {
      new_a[i] = std::exp(b[i]) + shift[i];
      new_b[i] = std::abs(a[i]) > 0.5 ? 0.5 : a[i];
    }
    Vector<Number> first = to_device<Number>(space, a), second = to_device<Number>(space, b);
    for_each_entry<ClampAndSwap>(first, 0.5, second, to_device<Number>(space, shift));
    check_at_most(
        name,
        std::max(relative_error(to_host(first), new_a), relative_error(to_host(second), new_b)),
        tolerance<Number>);
  }

  void entries()
  {
    compare_entries<double>("an entry function");
    compare_entries<float>("in float");
  }

  void errors()
  {
    Vector<double> u(space), empty;
    const Vector<double> fixed(space);
    check_throws("too few arguments", "takes 4", [&] { for_each_entry<ClampAndSwap>(u, 1, u); });
    check_throws("a const vector to write", "argument 3",
                 [&] { for_each_entry<ClampAndSwap>(u, 1, fixed, 1); });
    check_throws("an empty argument", "empty",
                 [&] { for_each_entry<ClampAndSwap>(u, empty, u, 1); });
    check_throws("distribute on an empty vector", "empty", [&] { space.distribute(empty); });

    const auto on = [&](const dealii::types::boundary_id id) {
      return DirichletBoundary(space, *input.mapping, input.dof_handler, {id});
    };
    check_throws("a boundary that is free", "does not constrain", [&] { on(1); });
    check_throws("an id that no face has", "boundary id 77", [&] { on(77); });
    check_throws("values by cell", "by cell", [&] { on(0).set_values(std::vector<double>(3)); });
    check_throws("values of two components", "2 entries", [&] { on(0).set_values(Wave<dim>(2)); });
    const Discretization<dim> other(input.settings);
    check_throws("another DoFHandler", "DoFHandler",
                 [&] { DirichletBoundary(space, *other.mapping, other.dof_handler, {0}); });

    const auto lump = [&](const Physics &physics) {
      Operator<double>(space, physics).compute_inverse_lumped_mass();
    };
    check_throws("a lumped Laplacian", "no mass", [&] { lump(Laplace()); });
    check_throws("a negative density", "not positive", [&] { lump(Mass(-1.)); });
  }

  const Discretization<dim> input;
  const Space space;
};

template <int dim>
void run_checks(const Settings &settings)
{
  Checks<dim> checks(settings);
  for (const std::string &name : settings.list("checks"))
    checks.run(name);
}

void run_case(const Settings &settings)
{
  const int dim = settings.integer("dimension");
  (dim == 3 ? run_checks<3> : dim == 2 ? run_checks<2> : run_checks<1>)(settings);
}

const Driver driver("fields", run_case);
} // namespace lobatto::testing::fields
