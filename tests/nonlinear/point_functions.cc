// Residuals against deal.II's integrals, and derived Jacobians against difference quotients.

#include "nonlinear/integrands.h"
#include "support/compare.h"
#include "support/driver.h"
#include "support/functions.h"
#include "support/hash.h"
#include "support/nonlinear_physics.h"

#include "4-newton/stiffening.h"
#include "8-finite-strain/neo_hooke.h"
#include "emulation/device_under_test.h"

#include <lobatto/lobatto.h>

namespace lobatto::testing::point_functions
{
template <int dim>
class Checks
{
  using OnFaces = std::map<unsigned int, Integrand<dim>>;

public:
  explicit Checks(const Settings &settings)
      : input(settings), space(device_under_test(), *input.mapping, input.dof_handler,
                               input.constraints, input.quadrature)
  {
  }

  void run(const std::string &name)
  {
    const std::map<std::string, void (Checks::*)()> all = {
        {"functions", &Checks::functions},   {"tensors", &Checks::tensors},
        {"radiation", &Checks::radiation},   {"inflow", &Checks::inflow},
        {"neo-Hooke", &Checks::neo_hooke},   {"full tangent", &Checks::full_tangent},
        {"plasticity", &Checks::plasticity}, {"Newton", &Checks::newton},
        {"errors", &Checks::errors}};
    (this->*all.at(name))();
  }

private:
  /// Smooth, of both signs, and deaf to the constraints.
  HostVector field(const double size) const
  {
    HostVector result = input.interpolate(Wave<dim>(space.n_components(), 2 * size, 0.3));
    result.add(-2 * size);
    return result;
  }

  /// Zero on constrained DoFs.
  Vector<double> direction() const
  {
    HostVector host(space.n_dofs());
    for (unsigned int i = 0; i < host.size(); ++i)
      host[i] = noise(hash(5, i));
    Vector<double> result = to_device<double>(space, host);
    space.set_zero(result);
    return result;
  }

  HostVector residual(const Operator<double> &A, const Vector<double> &u) const
  {
    Vector<double> result(space);
    A.evaluate_residual(result, u);
    return to_host(result);
  }

  void compare_jacobian(const std::string &name, const Physics &physics, const HostVector &at) const
  {
    const Vector<double> u = to_device<double>(space, at), w = direction();
    Vector<double> whole = w, boundary_values(space), product(space);
    space.distribute(whole);
    space.distribute(boundary_values);
    whole -= boundary_values;

    constexpr double h = 1e-7;
    const Operator<double> A(space, physics);
    Vector<double> moved = u;
    moved.add(h, whole);
    HostVector quotient = residual(A, moved);
    moved.add(-2 * h, whole);
    (quotient -= residual(A, moved)) /= 2 * h;
    Operator<double>(space, physics.jacobian_at(space, u)).vmult(product, w);
    check_at_most(name + ", Jacobian", relative_error(to_host(product), quotient), 1e-6);
  }

  void compare(const std::string &name, const Physics &physics, const HostVector &at,
               const Integrand<dim> &in_cells, const OnFaces &on_faces = {}) const
  {
    const HostVector measured = residual({space, physics}, to_device<double>(space, at));
    check_at_most(name, relative_error(measured, integrate_by_cells(input, at, in_cells, on_faces)),
                  1e-11);
    compare_jacobian(name, physics, at);
  }

  /// Each term alone, so that none hides another.
  template <typename Compare>
  static void for_each_term(const std::string &name, const unsigned int n, const Compare &compare)
  {
    const unsigned int n_before = n_failures();
    for (unsigned int k = 0; k < n; ++k) {
      const Quiet quiet;
      std::vector<double> weights(n);
      weights[k] = 1.5;
      compare("term " + std::to_string(k), weights,
              std::vector<Coefficient>(weights.begin(), weights.end()));
    }
    check(name + ": residuals and Jacobians", n_failures() == n_before);
  }

  void functions()
  {
    for_each_term("26 functions", 26,
                  [&](const auto &name, const auto &weights, const auto &given) {
                    compare(name, Physics::custom<Catalogue>(given).at_time(0.7), field(1),
                            integrands::catalogue<dim>(weights, 0.7));
                  });

    const Physics all = Physics::custom<Catalogue>(std::vector<Coefficient>(26, 1.));
    Operator<double> A(space, all);
    A.set_time(3);
    const HostVector expected =
        integrate_by_cells(input, field(1), integrands::catalogue<dim>(std::vector(26, 1.), 3));
    check_at_most("set_time",
                  relative_error(residual(A, to_device<double>(space, field(1))), expected), 1e-11);
    Vector<double> product(space);
    Operator<double>(space, all.jacobian_at(space, Vector<double>(space)))
        .vmult(product, direction());
    check("roots and powers have a finite slope at zero", std::isfinite(product.l2_norm()));
  }

  void tensors()
  {
    for_each_term("9 tensor expressions", 9,
                  [&](const auto &name, const auto &weights, const auto &given) {
                    compare(name, Physics::custom<TensorCatalogue>(given), field(1),
                            integrands::tensor_catalogue<dim>(weights));
                  });
  }

  void radiation()
  {
    const Wave<dim> sigma;
    const Integrand<dim> expected = integrands::radiation<dim>(sigma, 0.2);
    compare("radiation", Laplace().with_boundary<Radiation>(1, {sigma}).at_time(0.2), field(1),
            integrands::laplace<dim>, {{1, expected}});
  }

  void inflow()
  {
    dealii::Tensor<1, dim> wind = turned<dim>(dealii::Point<dim>::unit_vector(0), 2.5);
    wind[0] = -0.8;
    const Physics linear = Laplace().with_boundary<InflowWithSkin>(1, {wind});
    compare("inflow", linear.with_boundary<GivenFlux>(1), field(1), integrands::laplace<dim>,
            {{1, integrands::inflow_with_skin<dim>(wind)}});
    check_multigrid("inflow", {space, linear});
  }

  void neo_hooke()
  {
    const Physics material = Physics::custom<NeoHooke>({2., 3.});
    compare("neo-Hooke under pressure", material.with_boundary<FollowerPressure>(1, {1.}),
            field(0.02), integrands::neo_hooke<dim>(2, 3), {{1, integrands::unit_pressure<dim>}});

    const Physics jacobian = material.jacobian_at(space, to_device<double>(space, field(0.02)));
    Vector<double> exact(space);
    Vector<float> rough(space), w;
    w = direction();
    const Operator<double> A(space, jacobian);
    A.vmult(exact, direction());
    Operator<float>(space, jacobian).vmult(rough, w);
    check_at_most("in float", relative_error(to_host(rough), to_host(exact)), 1e-5);
    check_multigrid("neo-Hooke", A);
  }

  void full_tangent()
  {
    struct Tangent : dealii::TensorFunction<4, dim>
    {
      dealii::Tensor<4, dim> value(const dealii::Point<dim> &x) const override
      {
        dealii::Tensor<4, dim> result;
        for (unsigned int k = 0; k < result.n_independent_components; ++k)
          result[result.unrolled_to_component_indices(k)] = Wave<dim>(1, 1, k).value(x, 0);
        return result;
      }
    };
    compare("a tangent at each point", Physics::custom<FullTangent>({Tangent()}), field(1),
            [](const FieldSample<dim> &u, const Place<dim> &place) {
              return FieldSample<dim>::of(
                  {}, dealii::double_contract<2, 0, 3, 1>(Tangent().value(place.x), u.matrix()));
            });

    const auto one = dealii::unit_symmetric_tensor<dim>();
    const Operator<double> A(space,
                             Physics::custom<FullTangent>({2. * outer_product(one, one) +
                                                           6. * dealii::identity_tensor<dim>()}));
    check_at_most(
        "a constant one equals Elasticity",
        relative_error(to_host(A.compute_diagonal()),
                       to_host(Operator<double>(space, Elasticity(2., 3.)).compute_diagonal())),
        1e-12);
  }

  void plasticity()
  {
    const dealii::ScalarFunctionFromFunctionObject<dim> yield(
        [](const dealii::Point<dim> &x) { return 0.8 + 30 * x[0] * x[0]; });
    PointValues<double> state(space, dim * dim + 1);
    const Physics physics = Physics::custom<Plasticity>({yield}).with_state(state);
    std::vector<double> expected, next, measured;
    state.copy_to(expected);
    next = expected;
    for (const double size : {0.4, -0.7}) {
      compare("plasticity", physics, field(size),
              integrands::plasticity<dim>(yield, expected, next));
      Operator<double>(space, physics).evaluate_state(state, to_device<double>(space, field(size)));
      state.copy_to(measured);
      check_at_most("its new state", relative_error(measured, expected = next), 1e-11);
    }
    const auto on_some_rank = [&](const bool holds) {
      return dealii::Utilities::MPI::logical_or(holds, input.communicator);
    };
    const auto n_zeros = std::count(measured.begin(), measured.end(), 0.);
    check("some points have yielded, and some not",
          on_some_rank(n_zeros > 0) && on_some_rank(n_zeros < long(measured.size())));
    check_multigrid("plasticity",
                    {space, physics.jacobian_at(space, to_device<double>(space, field(-0.8)))});
  }

  MultigridData many_levels() const
  {
    MultigridData options;
    options.max_dense_size = 30;
    options.min_dofs_per_rank = 150;
    return options;
  }

  unsigned int solve(const Operator<double> &A, const Multigrid<double> &M, Vector<double> &x,
                     const Vector<double> &b) const
  {
    x = 0;
    dealii::SolverControl control(200, 1e-10 * b.l2_norm());
    SolverCG<double>(control).solve(A, x, b, M);
    return control.last_step();
  }

  void check_multigrid(const std::string &name, const Operator<double> &A) const
  {
    if (input.settings.integer("max iterations") == 0)
      return;
    Vector<double> x(space);
    check_at_most(name + ", iterations",
                  solve(A, Multigrid<double>(A, many_levels()), x, direction()),
                  input.settings.integer("max iterations"));
  }

  void newton()
  {
    const Physics physics = Physics::custom<Stiffening>().with_boundary<Radiation>(1, {0.5});
    const Operator<double> flux(space, physics);
    const Vector<double> load = flux.compute_load({1.});
    Vector<double> u = to_device<double>(space, field(0.1)), r(space), change(space);
    u.add(1);
    space.distribute(u);
    Operator<double> jacobian(space, physics.jacobian_at(space, u));
    Multigrid<double> M(jacobian, many_levels());
    std::vector<double> changes;
    unsigned int most_iterations = 0;
    while (changes.size() < 20 && (changes.empty() || changes.back() > 1e-7)) {
      flux.evaluate_residual(r, u);
      r -= load;
      jacobian.update(physics.jacobian_at(space, u));
      M.update();
      most_iterations = std::max(most_iterations, solve(jacobian, M, change, r));
      u -= change;
      space.distribute(u);
      changes.push_back(change.linfty_norm());
    }
    const auto last = changes.rbegin();
    check_at_most("Newton's steps", changes.size(), 14);
    check_at_most("the last two are of second order",
                  std::max(last[0] / last[1] / last[1], last[1] / last[2] / last[2]), 20);
    check_at_most("their iterations", most_iterations, input.settings.integer("max iterations"));
  }

  void errors()
  {
    Vector<double> u(space), v(space);
    const Physics nonlinear = Physics::custom<Stiffening>();
    const auto build = [&](const Physics &physics) { return Operator<double>(space, physics); };
    if (dim == 2)
      compare("a function for one dimension", Physics::custom<InPlane>(), field(1),
              [](const FieldSample<dim> &at, const Place<dim> & /*place*/) {
                FieldSample<dim> result;
                result.gradient[0][dim - 1] = std::pow(at.gradient[0][0], 2);
                return result;
              });
    else
      check_throws("another dimension", "DIMENSIONS", [&] { build(Physics::custom<InPlane>()); });
    check_throws("a boundary function on the cells", "with_boundary",
                 [&] { build(Physics::custom<Radiation>({1.})); });
    check_throws("a cell function on the boundary", "on_boundary",
                 [&] { build(Laplace().with_boundary<Stiffening>(1)); });
    check_throws("a boundary function with no coefficient", "takes 1 coefficient",
                 [&] { build(Laplace().with_boundary<Radiation>(1)); });
    check_throws("an id that no face has", "boundary id 77",
                 [&] { build(Laplace().with_boundary<Radiation>(77, {1.})); });
    check_throws("a product with a nonlinear boundary", "Radiation is not linear",
                 [&] { build(Laplace().with_boundary<Radiation>(1, {1.})).vmult(v, u); });
    check_throws("an update to the Jacobian", "its Jacobian",
                 [&] { build(nonlinear).update(nonlinear.jacobian_at(space, u)); });
    check_throws("a Jacobian at an empty vector", "empty",
                 [&] { nonlinear.jacobian_at(space, Vector<double>()); });
    u = NAN;
    check_throws("a Jacobian at NaN", "not finite",
                 [&] { build(nonlinear.jacobian_at(space, u)); });
    PointValues<double> state(space, 2);
    check_throws("a state that is not wanted", "with_state",
                 [&] { build(nonlinear.with_state(state)); });
    check_throws("a new state of other physics", "no state",
                 [&] { build(nonlinear).evaluate_state(state, v); });
    check_throws("an infinite time", "not finite", [&] { nonlinear.at_time(HUGE_VAL); });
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

const Driver driver("point_functions", run_case);
} // namespace lobatto::testing::point_functions
