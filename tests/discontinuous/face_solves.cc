// Multigrid on discontinuous spaces, and the orders of convergence.

#include "discontinuous/face_problem.h"
#include "multigrid/options.h"
#include "support/driver.h"

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/numerics/vector_tools_integrate_difference.h>

namespace lobatto::testing::face_solves
{
/// Returns the iterations.
unsigned int solve(const Operator<double> &A, Vector<double> &x, const Vector<double> &b,
                   const Multigrid<double> &M, const bool is_symmetric, const double tolerance)
{
  dealii::SolverControl control(1000, tolerance * b.l2_norm());
  x = 0;
  if (is_symmetric)
    SolverCG<double>(control).solve(A, x, b, M);
  else
    SolverFGMRES<double>(control).solve(A, x, b, M);
  details() << "  " << x.size() << " DoFs, " << control.last_step() << " iterations" << std::endl;
  return control.last_step();
}

template <int dim>
void check_iterations(const Settings &settings)
{
  const FaceProblem<dim> problem(settings);
  const Space &space = problem.space;
  const bool is_symmetric = problem.name != "convection";
  Operator<double> A(space, problem.physics());
  Multigrid<double> M(A, options_of(settings));
  // A right-hand side that a singular operator can reach, with all modes in it.
  Vector<double> x(space), b = to_device<double>(space, problem.random(1)), residual(space);
  if (problem.dirichlet_ids.empty())
    A.vmult(b, to_device<double>(space, problem.random(1)));
  check_at_most("iterations", solve(A, x, b, M, is_symmetric, 1e-9),
                settings.integer("max iterations"));
  A.vmult(residual, x);
  residual -= b;
  check_at_most("true residual", residual.l2_norm(), 2e-9 * b.l2_norm());
  if (!settings.is("checks", "update"))
    return;
  A.update(problem.physics().with_penalty_factor(4));
  M.update();
  check_at_most("iterations after an update", solve(A, x, b, M, is_symmetric, 1e-9),
                settings.integer("max iterations"));
  const Vector<double> other = to_device<double>(space, problem.random(2));
  M.vmult(x, b);
  M.vmult(residual, other);
  check_at_most("the cycle is symmetric", std::abs(x * other - residual * b),
                1e-5 * std::sqrt((x * b) * (residual * other)));
}

/// For the solution `Wave`, of -a Δu + b·∇u with a constant b.
template <int dim>
double error_of_wave(const Settings &settings)
{
  const FaceProblem<dim> problem(settings);
  const bool has_wind = problem.name == "convection";
  const double a = settings.number("diffusion");
  dealii::Tensor<1, dim> wind, numbers;
  for (unsigned int d = 0; d < dim; ++d) {
    wind[d] = has_wind ? 1 - 0.7 * d : 0;
    numbers[d] = 2 + d;
  }
  const Wave<dim> exact;
  const dealii::ScalarFunctionFromFunctionObject<dim> source([&](const dealii::Point<dim> &x) {
    return 0.5 * (a * numbers.norm_square() * std::sin(numbers * x) +
                  wind * numbers * std::cos(numbers * x));
  });
  Physics physics = has_wind ? Physics(ConvectionDiffusion(a, wind)) : Physics(Laplace(a));
  Load load{source};
  for (const unsigned int id : problem.boundary_ids) {
    physics = physics.with_dirichlet(id);
    load.boundary_fluxes.emplace(id, exact);
  }
  const Operator<double> A(problem.space, physics);
  Vector<double> x(problem.space);
  check_at_most(
      "iterations",
      solve(A, x, A.compute_right_hand_side(load), Multigrid<double>(A), !has_wind, 1e-12),
      settings.integer("max iterations"));
  dealii::Vector<double> errors;
  dealii::VectorTools::integrate_difference(
      *problem.input.mapping, problem.input.dof_handler, to_host(x), exact, errors,
      dealii::QGauss<dim>(settings.integer("degree") + 3), dealii::VectorTools::L2_norm);
  return std::sqrt(dealii::Utilities::MPI::sum(errors.norm_sqr(), problem.input.communicator));
}

template <int dim>
void check_order(const Settings &settings)
{
  const double coarse = error_of_wave<dim>(settings);
  const double fine = error_of_wave<dim>(
      settings.with("global refinements", settings.integer("global refinements") + 1));
  const double order = std::log2(coarse / fine);
  details() << "  errors " << coarse << " and " << fine << ", order " << order << std::endl;
  check_at_most("order",
                settings.integer("degree") + (settings.is("physics", "convection") ? 0.5 : 0.85),
                order);
}

template <int dim>
void run_checks(const Settings &settings)
{
  settings.is("checks", "order") ? check_order<dim>(settings) : check_iterations<dim>(settings);
}

void run_case(const Settings &settings)
{
  (settings.is("dimension", "3")   ? run_checks<3>
   : settings.is("dimension", "2") ? run_checks<2>
                                   : run_checks<1>)(settings);
}

const Driver driver("face_solves", run_case);
} // namespace lobatto::testing::face_solves
