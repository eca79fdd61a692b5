// FGMRES with multigrid: its iterations, its true residual, and the order of its solutions.

#include "coupled/coupled_problem.h"
#include "multigrid/options.h"
#include "support/driver.h"

#include <deal.II/numerics/vector_tools.h>

namespace lobatto::testing::mixed_solves
{
using dealii::numbers::PI;

/// u = curl(sin(πx) sin(2πy)) + (x², 0) / 10 and p = cos(x + y), or the first component alone.
template <int dim>
struct Manufactured : dealii::Function<dim>
{
  explicit Manufactured(const unsigned int n) : dealii::Function<dim>(n) {}

  double value(const dealii::Point<dim> &x, const unsigned int c) const override
  {
    return c == dim ? std::cos(x[0] + x[1]) : curl(x, c) + (c == 0 ? x[0] * x[0] / 10 : 0);
  }

  static double curl(const dealii::Point<dim> &x, const unsigned int c)
  {
    return c == 0   ? 2 * std::sin(PI * x[0]) * std::cos(2 * PI * x[1])
           : c == 1 ? -std::cos(PI * x[0]) * std::sin(2 * PI * x[1])
                    : 0;
  }

  /// For a viscosity or diffusion of 1.
  static double source(const Settings &settings, const dealii::Point<dim> &x, const unsigned int c)
  {
    const double minus_laplacian = 5 * PI * PI * curl(x, c) - (c == 0 ? 0.2 : 0);
    if (settings.is("physics", "convection")) {
      const auto wind = RecirculatingWind<dim>().value(x);
      return minus_laplacian +
             wind[0] * (2 * PI * std::cos(PI * x[0]) * std::cos(2 * PI * x[1]) + x[0] / 5) -
             wind[1] * 4 * PI * std::sin(PI * x[0]) * std::sin(2 * PI * x[1]);
    }
    if (c == dim)
      return -x[0] / 5 - (settings.is("physics", "Stokes")
                              ? 0
                              : std::cos(x[0] + x[1]) / settings.number("lambda"));
    return minus_laplacian - (c == 0 ? 0.2 : 0) - (c < 2 ? std::sin(x[0] + x[1]) : 0);
  }
};

template <int dim>
struct Formula : dealii::Function<dim>
{
  using Values = std::function<double(const dealii::Point<dim> &, unsigned int)>;

  Formula(const unsigned int n, Values values) : dealii::Function<dim>(n), values(std::move(values))
  {
  }
  double value(const dealii::Point<dim> &x, const unsigned int c) const override
  {
    return values(x, c);
  }

  Values values;
};

template <typename Number>
Vector<Number> solve(const Settings &settings, const Operator<Number> &A,
                     const Multigrid<Number> &M, const Vector<Number> &b, const double tolerance)
{
  Vector<Number> x;
  A.initialize_dof_vector(x);
  dealii::SolverControl control(300, tolerance * b.l2_norm());
  SolverFGMRES<Number>(control).solve(A, x, b, M);
  details() << settings.title << ": " << x.size() << " DoFs, " << control.last_step()
            << " iterations" << std::endl;
  if (!settings.is("max iterations", "0"))
    check_at_most("at most " + settings.text("max iterations") + " iterations", control.last_step(),
                  settings.integer("max iterations"));
  return x;
}

template <int dim, typename Number>
void check_solve(const Settings &settings)
{
  const CoupledProblem<dim> problem(settings);
  const unsigned int n = problem.space.n_components();
  const Wave<dim> wave(n);
  const Formula<dim> force(n, [&](const dealii::Point<dim> &x, const unsigned int c) {
    if (settings.is("coefficient", "sinkers"))
      return c == dim - 1 ? 10 * (outside_sinkers(x) - 1) : 0;
    return c == dim ? 0 : wave.value(x, c);
  });
  const Operator<Number> primal(problem.space, problem.physics());
  const Operator<Number> A = settings.is("checks", "adjoint") ? primal.transposed() : primal;
  Multigrid<Number> M(A, options_of(settings));
  if (settings.is("checks", "update"))
    M.update();
  if (!settings.is("diagnosis", ""))
    check("the summary says " + settings.text("diagnosis"),
          M.summary().back().reason.rfind(settings.text("diagnosis"), 0) == 0,
          M.summary().back().reason);

  const double tolerance = std::is_same_v<Number, float> ? 1e-3 : 1e-8;
  const Vector<Number> b = A.compute_load({force});
  Vector<Number> residual(problem.space);
  A.vmult(residual, solve(settings, A, M, b, tolerance));
  check_at_most("true residual", (residual -= b).l2_norm(), 2 * tolerance * b.l2_norm());
}

/// In L2, of the velocity and of the pressure less its mean.
template <int dim>
std::array<double, 2> errors_of(const Settings &settings)
{
  using namespace dealii;
  const CoupledProblem<dim> problem(settings);
  const Discretization<dim> &input = problem.input;
  const unsigned int n = problem.space.n_components();
  const Manufactured<dim> exact(n);
  const Formula<dim> source(
      n, [&](const auto &x, const unsigned int c) { return exact.source(settings, x, c); });
  DirichletBoundary(problem.space, *input.mapping, input.dof_handler, {0, 1, 2, 3},
                    ComponentMask(n == 1 ? std::vector{true} : std::vector{true, true, false}))
      .set_values(exact);
  const Operator<double> A(problem.space, problem.physics());
  lobatto::Vector<double> u =
      solve(settings, A, Multigrid<double>(A), A.compute_right_hand_side({source}), 1e-11);
  problem.space.distribute(u);

  std::array<double, 3> sums{};
  const double weight =
      std::pow(settings.integer("subdivisions") << settings.integer("global refinements"), -dim);
  const Quadrature<dim> rule(input.quadrature);
  integrate_by_cells<dim>(input, to_host(u),
                          [&](const FieldSample<dim> &at, const Place<dim> &place) {
                            for (unsigned int c = 0; c < n; ++c) {
                              const double error = at.value[c] - exact.value(place.x, c),
                                           share = weight * rule.weight(place.number % rule.size());
                              sums[c == dim ? 1 : 0] += share * error * error;
                              sums[2] += c == dim ? share * error : 0;
                            }
                            return at;
                          });
  for (double &sum : sums)
    sum = Utilities::MPI::sum(sum, input.communicator);
  return {{std::sqrt(sums[0]), std::sqrt(sums[1] - sums[2] * sums[2])}};
}

void check_orders(const Settings &settings)
{
  const auto coarse = errors_of<2>(settings);
  const auto fine =
      errors_of<2>(settings.with("global refinements", settings.integer("global refinements") + 1));
  const int degree = settings.integer("degree");
  check_at_most("order " + std::to_string(degree + 1),
                std::abs(std::log2(coarse[0] / fine[0]) - degree - 1), 0.1);
  if (!settings.is("physics", "convection"))
    check_at_most("order " + std::to_string(degree) + " or more for the pressure", degree - 0.1,
                  std::log2(coarse[1] / fine[1]));
}

template <int dim>
void run_checks(const Settings &settings)
{
  (settings.is("number", "float") ? check_solve<dim, float> : check_solve<dim, double>)(settings);
}

void run_case(const Settings &settings)
{
  (settings.is("checks", "orders") ? check_orders
   : settings.is("dimension", "3") ? run_checks<3>
                                   : run_checks<2>)(settings);
}

const Driver driver("mixed_solves", run_case);
} // namespace lobatto::testing::mixed_solves
