// The calls around mixed spaces, and what they refuse.

#include "coupled/coupled_problem.h"
#include "support/driver.h"
#include "support/nonlinear_physics.h"

#include <deal.II/dofs/dof_renumbering.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/lac/block_vector.h>
#include <deal.II/lac/la_parallel_block_vector.h>
#include <deal.II/lac/linear_operator.h>
#include <deal.II/lac/precondition.h>
#include <deal.II/lac/trilinos_parallel_block_vector.h>

namespace lobatto::testing::mixed_calls
{
using Flow = CoupledProblem<2>;

Vector<double> stirring(const Operator<double> &A, const double divergence = 0)
{
  const auto force = [&](const dealii::Point<2> &x) { return x[1]; };
  Vector<double> b =
      A.compute_load({dealii::VectorFunctionFromScalarFunctionObject<2>(force, 0, 3)});
  return b +=
         A.compute_load({dealii::Functions::ConstantFunction<2>(std::vector{0., 0., divergence})});
}

Vector<double> solve(const Operator<double> &A, const Vector<double> &b,
                     const unsigned int max_steps = 100, const unsigned int basis_size = 100)
{
  Vector<double> x;
  A.initialize_dof_vector(x);
  dealii::SolverControl control(max_steps, 1e-10 * b.l2_norm());
  SolverFGMRES<double>(control, {basis_size}).solve(A, x, b, Multigrid<double>(A));
  return x;
}

void check_block_vectors(const Settings &settings)
{
  const Flow flow(settings.with("numbering", "by component"));
  const auto &dof_handler = flow.input.dof_handler;
  const dealii::IndexSet &owned = dof_handler.locally_owned_dofs(),
                         &relevant = flow.input.relevant_dofs;
  const auto counts = dealii::DoFTools::count_dofs_per_fe_component(dof_handler);
  const auto owned_parts = owned.split_by_block(counts),
             relevant_parts = relevant.split_by_block(counts);
  const HostVector values = flow.random(1);
  const Vector<double> x = to_device<double>(flow.space, values);

  const auto check_copies = [&](const std::string &name, auto &host,
                                const dealii::IndexSet &readable) {
    x.copy_to(host);
    Vector<double> back(flow.space);
    back.copy_from(host);
    check(name, to_host(back) == values &&
                    std::all_of(readable.begin(), readable.end(),
                                [&](const auto i) { return std::as_const(host)(i) == values[i]; }));
    Vector<double> pressure(flow.space.subspace(2, 1)), from_block = pressure;
    flow.space.subspace(2, 1).extract(pressure, x);
    from_block.copy_from(host.block(2));
    check("its last block fits the subspace", (from_block -= pressure).all_zero());
  };
  dealii::BlockVector<double> serial(counts);
  check_copies("BlockVector", serial, relevant);
  dealii::LinearAlgebra::distributed::BlockVector<double> native(owned_parts, relevant_parts,
                                                                 MPI_COMM_WORLD);
  native.update_ghost_values();
  check_copies("distributed::BlockVector", native, relevant);
  dealii::TrilinosWrappers::MPI::BlockVector trilinos(owned_parts, MPI_COMM_WORLD),
      ghosted(owned_parts, relevant_parts, MPI_COMM_WORLD);
  check_copies("Trilinos's", trilinos, owned);
  check_copies("Trilinos's, with ghosts", ghosted, relevant);
}

/// The Schur complement method, from deal.II's `LinearOperator`s.
void check_own_solver(const Settings &settings)
{
  using V = Vector<double>;
  const Flow flow(settings.with("dirichlet", "0, 1, 2"));
  const Space velocity = flow.space.subspace(0, 2), pressure = flow.space.subspace(2, 1);
  Operator<double> whole(flow.space, Stokes(7.));
  const Operator<double> A = whole.block(velocity), mass(pressure, Mass());
  const OperatorBlock<double> B(whole, pressure, velocity);
  whole.update(Stokes(2.));

  dealii::ReductionControl inner(100, 0, 1e-12), outer(100, 0, 1e-10);
  SolverCG<double> inner_solver(inner);
  const Multigrid<double> M(A);
  const auto divergence = dealii::linear_operator<V>(B);
  const auto inverse = dealii::inverse_operator(dealii::linear_operator<V>(A), inner_solver, M);
  const auto schur = divergence * inverse * dealii::transpose_operator(divergence);
  V f(velocity), u(velocity), g(pressure), p(pressure), x(flow.space);
  velocity.extract(f, stirring(whole));
  (divergence * inverse).vmult(g, f);
  SolverCG<double>(outer).solve(schur, p, g, Chebyshev<double>(mass));
  B.Tvmult(u, p);
  inverse.vmult(u, f -= u);
  velocity.insert(x, u);
  pressure.insert(x, p);
  check_at_most("a solver of blocks agrees, after an update",
                relative_error(to_host(x), to_host(solve(whole, stirring(whole)))), 1e-7);

  flow.space.distribute(x);
  velocity.distribute(u);
  velocity.extract(f, x);
  check_at_most("a subspace has the boundary values", relative_error(to_host(u), to_host(f)),
                1e-14);
}

void check_fgmres(const Settings &settings)
{
  const Flow flow(settings);
  const Operator<double> A(flow.space, Stokes());
  const Vector<double> b = stirring(A);
  const HostVector expected = to_host(solve(A, b));
  check_at_most("restarts", relative_error(to_host(solve(A, b, 100, 5)), expected), 1e-7);
  const Space velocity = flow.space.subspace(0, 2);
  Vector<double> u(velocity), scaled(velocity);
  velocity.extract(u, solve(A, b));
  for (const double viscosity : {1e21, 1e-12}) {
    velocity.extract(scaled, solve({flow.space, Stokes(viscosity)}, b));
    check_at_most("in other units", relative_error(to_host(scaled *= viscosity), to_host(u)), 1e-7);
  }
  Vector<double> leaking = stirring(A, 1e-9);
  check("a load of zero gives zero", solve(A, Vector<double>(flow.space)).all_zero());
  check_throws("a net flux", "net flux", [&] { solve(A, leaking); });
  const auto sloshing = [](const dealii::Point<2> &x) { return x[0] - 0.5; };
  const Vector<double> balanced =
      A.compute_load({dealii::VectorFunctionFromScalarFunctionObject<2>(sloshing, 2, 3)});
  leaking = stirring(A, 1e-3);
  check_at_most("a small one is taken out",
                relative_error(to_host(solve(A, leaking += balanced)),
                               to_host(solve(A, stirring(A) += balanced))),
                1e-7);

  std::string message;
  try {
    solve(A, b, 2);
  } catch (const dealii::SolverControl::NoConvergence &failure) {
    message = failure.what();
  }
  check("a stall names its cause",
        message.find("FGMRES did not converge") != std::string::npos &&
            message.find("inertia") != std::string::npos,
        message);
  check_throws("a basis of no vector", "max_basis_size", [&] { solve(A, b, 100, 0); });
  leaking = NAN;
  check_throws("NaN", "not finite", [&] { solve(A, leaking); });

  const Flow scalar(
      settings.with("components", 1).with("further fields", "").with("global refinements", 0));
  const Operator<double> wind(scalar.space, ConvectionDiffusion(0.1, RecirculatingWind<2>()));
  Vector<double> x(scalar.space), residual = x, load = wind.compute_load({1.});
  dealii::SolverControl control(100, 1e-12);
  SolverFGMRES<double>(control).solve(wind, x, load, dealii::PreconditionIdentity());
  wind.vmult(residual, x);
  check_at_most("with no preconditioner", (residual -= load).l2_norm(), 2e-12);
}

/// On one row of cells with a wind along it, the solution is exact at the nodes but for the factor
/// coth Pe - 1 / Pe, which is 1 - 1 / Pe to round-off here.
void check_streamline_diffusion()
{
  const Discretization<1> line(Settings()
                                   .with("dimension", 1)
                                   .with("degree", 1)
                                   .with("subdivisions", 12)
                                   .with("dirichlet", "all"));
  const Space space(device_under_test(), *line.mapping, line.dof_handler, line.constraints);
  const Operator<double> A(
      space, ConvectionDiffusion(1e-3, dealii::Tensor<1, 1>({2.})).with_streamline_diffusion());
  const dealii::ScalarFunctionFromFunctionObject<1> exact(
      [](const dealii::Point<1> &x) { return x[0] < 1 ? x[0] / 2 : 0; });
  check_at_most("streamline diffusion is exact at the nodes",
                relative_error(to_host(solve(A, A.compute_load({1.}))), line.interpolate(exact)),
                1e-6);
}

void check_boundary_function(const Settings &settings)
{
  const Flow flow(settings.with("dirichlet", "0").with("further fields", "DGP1"));
  const Physics physics = Stokes().with_boundary<FollowerPressure>(1, {1.});
  const Vector<double> u = to_device<double>(flow.space, flow.random(1));
  Vector<double> w = to_device<double>(flow.space, flow.random(2)), image(flow.space),
                 back(flow.space);
  Operator<double>(flow.space, physics).evaluate_residual(image, u);
  check_at_most("a boundary function of the velocity",
                relative_error(to_host(image),
                               integrate_by_cells<2>(flow.input, flow.random(1), flow.integrand(),
                                                     {{1, integrands::unit_pressure<2>}})),
                1e-11);
  const Operator<double> jacobian(flow.space, physics.jacobian_at(flow.space, u));
  jacobian.vmult(image, u);
  jacobian.Tvmult(back, w);
  check_at_most("its transpose", std::abs(image * w / (back * u) - 1), 1e-11);
}

void check_refusals(const Settings &settings)
{
  const Flow flow(settings);
  const Operator<double> A(flow.space, Stokes());
  Vector<double> x(flow.space);
  dealii::SolverControl control;
  check_throws("CG on a saddle point", "SolverFGMRES", [&] {
    SolverCG<double>(control).solve(A, x, stirring(A), dealii::PreconditionIdentity());
  });
  check_throws("Tvmult of its cycle", "not symmetric",
               [&] { Multigrid<double>(A).Tvmult(x, stirring(A)); });
  for (const auto &[degree, pressure] : {std::pair(1, "Q1"), {2, "Q2"}, {1, "DGP0"}, {2, "DGQ1"}}) {
    const Flow unstable(settings.with("degree", degree).with("further fields", pressure));
    check_throws("Q" + std::to_string(degree) + " with " + pressure, "unstable",
                 [&] { Multigrid<double>(Operator<double>(unstable.space, Stokes())); });
  }
  check_throws("a pressure that is not declared", "saddle_point", [&] {
    Multigrid<double>(Operator<double>(flow.space, Physics::custom<SecretStokes>()));
  });
  check_throws("no viscosity", "viscosity",
               [&] { Multigrid<double>(Operator<double>(flow.space, Stokes(0.))); });
  check_throws("no lambda", "lambda", [&] { MixedElasticity(0., 1.); });
  check_throws("Stokes with no pressure", "3 components",
               [&] { Operator<double>(flow.space.subspace(0, 2), Stokes()); });
  check_throws("a force with no entry for the pressure", "3 components",
               [&] { A.compute_load({dealii::Tensor<1, 2>()}); });
  check_throws("streamline diffusion before jacobian_at", "not linear", [&] {
    Operator<double>(flow.space, Physics::custom<NavierStokes>({1.}).with_streamline_diffusion());
  });
  check_throws("components beyond the last", "no subspace", [&] { flow.space.subspace(2, 2); });
  check_throws("a block of the whole space", "subspace()", [&] { A.block(flow.space); });
  check_throws("extract on it", "subspace()", [&] { flow.space.extract(x, x); });
  check_throws("a lumped mass", "subspace",
               [&] { Operator<double>(flow.space, Mass()).compute_inverse_lumped_mass(); });

  const Flow modal(settings.with("further fields", "DGP1").with("own lines", "interiors"));
  check_throws("a constraint across fields", "ties components",
               [&] { modal.space.subspace(2, 1); });
  check_throws("a flux of a discontinuous pressure", "discontinuous", [&] {
    Operator<double>(modal.space, Stokes())
        .compute_load({0., {{1, dealii::Functions::ConstantFunction<2>(1., 3)}}});
  });
  check_throws("a pair of too high a degree", "too large", [&] {
    Flow(settings.with("degree", 9).with("further fields", "Q8").with("global refinements", 0));
  });
}

void run_case(const Settings &settings)
{
  check_block_vectors(settings);
  check_own_solver(settings);
  check_fgmres(settings);
  check_streamline_diffusion();
  check_boundary_function(settings);
  check_refusals(settings);
}

const Driver driver("mixed_calls", run_case);
} // namespace lobatto::testing::mixed_calls
