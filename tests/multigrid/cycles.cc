// Multigrid as a preconditioner: how fast CG converges with it, its options, and its errors.

#include "multigrid/options.h"
#include "multigrid/solve.h"

#include "api/access.h"
#include "base/crew.h"
#include "support/driver.h"

#include <lobatto/multigrid.h>

#include <deal.II/lac/la_parallel_vector.h>
#include <deal.II/lac/solver_cg.h>

#include <sstream>

namespace lobatto::testing::cycles
{
struct Solver
{
  explicit Solver(const Settings &settings)
      : problem(Problem::create(settings)), A(problem->space(), problem->physics()),
        M(A, options_of(settings))
  {
  }

  unsigned int run() const { return solve(*problem, A, M); }

  std::unique_ptr<Problem> problem;
  Operator<double> A;
  Multigrid<double> M;
};

void check_convergence(Solver &solver)
{
  check_iterations(*solver.problem, solver.run());
}

void check_symmetry(Solver &solver)
{
  const bool in_double = solver.problem->settings().is("level precision", "same");
  check_symmetric_and_positive(*solver.problem, solver.M,
                               in_double ? tolerance<double> : 10 * tolerance<float>);
}

void check_summary(Solver &solver)
{
  const Settings &settings = solver.problem->settings();
  const auto levels = solver.M.summary(true);
  std::vector<unsigned int> degrees;
  bool is_plausible =
      levels.front().n_dofs == solver.problem->n_dofs() && levels.back().seconds > 0;
  for (std::size_t l = 0; l < levels.size(); ++l) {
    degrees.push_back(levels[l].degree);
    is_plausible = is_plausible && levels[l].n_ranks > 0 && levels[l].seconds >= 0;
    if (l + 1 < levels.size())
      is_plausible = is_plausible && levels[l].n_dofs > levels[l + 1].n_dofs &&
                     levels[l].eigenvalue_bounds.second > 1 && levels[l].bytes > 0 &&
                     levels[l].method == "Chebyshev";
  }
  std::ostringstream table;
  solver.M.print_summary(table);
  check("levels shrink, and have bounds, memory and times", is_plausible, table.str());
  check("degrees " + settings.text("level degrees"), degrees == settings.integers("level degrees"));
  check("coarse solver " + settings.text("coarse method"),
        settings.is("coarse method", levels.back().method));
}

void check_level_type(Solver &solver)
{
  const Settings &settings = solver.problem->settings();
  check("levels in " + settings.text("level type"),
        settings.is("level type", solver.M.summary().front().in_float ? "float" : "double"));
}

void check_gathering(Solver &solver)
{
  const Settings &settings = solver.problem->settings();
  std::vector<unsigned int> n_ranks;
  for (const LevelSummary &level : solver.M.summary())
    n_ranks.push_back(level.n_ranks);
  std::vector<unsigned int> expected = settings.integers("level ranks");
  if (const internal::Crew *crew = internal::Access::crew(solver.problem->space().device())) {
    const std::set<int> leaders(crew->leaders().begin(), crew->leaders().end());
    for (unsigned int &count : expected)
      count = std::min<unsigned int>(count, leaders.size());
  }
  check("ranks " + settings.text("level ranks"), n_ranks == expected);
}

/// Gathering joins split families, so the levels are the same only while the mesh stays.
void check_against_spread_levels(Solver &solver)
{
  const Problem &problem = *solver.problem;
  const Multigrid<double> spread(solver.A,
                                 options_of(problem.settings().with("min dofs per rank", 1)));
  check("a level has gathered", solver.M.summary()[1].n_ranks < spread.summary()[1].n_ranks);
  const HostVector b = random_right_hand_side(problem);
  HostVector x(b.size());
  HostVector expected(b.size());
  solver.M.vmult(x, b);
  spread.vmult(expected, b);
  check_at_most("the cycle is that of levels on all ranks", relative_error(x, expected), 1e-9);
}

void check_coefficients_by_rank(Solver &solver)
{
  const unsigned int rank = dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD);
  const dealii::ScalarFunctionFromFunctionObject<3> function(
      [](const dealii::Point<3> &x) { return 1 + x.square(); });
  const std::map<dealii::types::material_id, double> by_material = {{0, 7.}, {1, 3.}};
  for (const Coefficient &coefficient :
       {Coefficient(1. + rank), rank == 1 ? Coefficient(by_material) : Coefficient(1.),
        rank == 1 ? Coefficient(function) : Coefficient(1.)}) {
    solver.A.update(Laplace(coefficient));
    solver.M.update();
    check_against_spread_levels(solver);
  }
}

void check_update(Solver &solver)
{
  Problem &problem = *solver.problem;
  solver.run();
  problem.change_equation("coefficient", problem.settings().text("new coefficient"));
  problem.change_equation("coefficient scale", "1000");
  solver.A.update(problem.physics());
  solver.M.update();
  check_convergence(solver);

  const Solver fresh(problem.settings());
  const HostVector b = random_right_hand_side(problem);
  HostVector x(b.size());
  HostVector expected(b.size());
  solver.M.vmult(x, b);
  fresh.M.vmult(expected, b);
  check_at_most("an updated cycle equals a new one", relative_error(x, expected),
                10 * tolerance<float>);
}

void check_update_out_of_float(Solver &solver)
{
  solver.problem->change_equation("coefficient scale", "1e-40");
  solver.A.update(solver.problem->physics());
  solver.M.update();
  check("the levels turn to double", !solver.M.summary().front().in_float);
  check_convergence(solver);
}

void check_missed_update(Solver &solver)
{
  solver.problem->change_equation("coefficient scale", "3");
  solver.A.update(solver.problem->physics());
  check_convergence(solver);
}

void check_failed_update(Solver &solver)
{
  solver.A.update(Laplace(-1.));
  check_throws("an update to -A", "positive", [&] { solver.M.update(); });
  solver.A.update(solver.problem->physics());
  check_convergence(solver);
  solver.M.update();
  check_convergence(solver);
}

void check_against_one_rank(Solver &solver)
{
  const Solver serial(solver.problem->settings().with("triangulation", "serial"));
  // The expected output has the same figure for every number of ranks.
  out() << "  upper bound " << Chebyshev<double>(solver.A).eigenvalue_bounds().second << std::endl;
  const double n_iterations = solver.run();
  check_at_most("the iterations of one rank, within one", std::abs(n_iterations - serial.run()), 1);
}

void check_against_finer_mesh(Solver &solver)
{
  const Settings &settings = solver.problem->settings();
  const Solver finer(
      settings.with("global refinements", settings.integer("global refinements") + 2));
  const unsigned int n_iterations = solver.run();
  check_at_most("two more refinements add at most one iteration", finer.run(), n_iterations + 1);
}

void check_deal_ii_solver(Solver &solver)
{
  const Problem &problem = *solver.problem;
  const HostVector rhs = random_right_hand_side(problem);
  Vector<double> on_device = to_device<double>(problem.space(), rhs);
  dealii::LinearAlgebra::distributed::Vector<double> x;
  dealii::LinearAlgebra::distributed::Vector<double> b;
  solver.A.initialize_dof_vector(x);
  solver.A.initialize_dof_vector(b);
  on_device.copy_to(b);

  dealii::SolverControl control(100, reduction * rhs.l2_norm());
  dealii::SolverCG<decltype(x)>(control).solve(solver.A, x, b, solver.M);
  on_device.copy_from(x);
  check_true_residual(problem, to_host(on_device), rhs);
  check_iterations(problem, control.last_step());
}

/// CG joins its passes with the cycle's, except where a user's class could tell.
void check_joined_passes(Solver &solver)
{
  const Space &space = solver.problem->space();
  const Vector<double> b = to_device<double>(space, random_right_hand_side(*solver.problem));
  Vector<double> x(space);
  const auto solve_with = [&](dealii::SolverControl &control, const auto &M) {
    x = 0;
    SolverCG<double>(control).solve(solver.A, x, b, M);
    return to_host(x);
  };

  struct Counted : Multigrid<double>
  {
    using Multigrid::Multigrid;

    void vmult(Vector<double> &dst, const Vector<double> &src) const
    {
      ++n_calls;
      Multigrid::vmult(dst, src);
    }

    mutable unsigned int n_calls = 0;
  };
  const Counted counted(solver.A, options_of(solver.problem->settings()));
  dealii::IterationNumberControl two_steps(2, 0);
  const HostVector expected = solve_with(two_steps, counted);
  check("a derived class's vmult is called", counted.n_calls == 2);
  check_at_most("the same second iterate",
                relative_error(solve_with(two_steps, solver.M), expected), 1e-5);

  struct Watching : dealii::IterationNumberControl
  {
    explicit Watching(const Vector<double> &x) : IterationNumberControl(2, 0), x(x) {}

    State check(const unsigned int step, const double residual) override
    {
      seen = to_host(x);
      return IterationNumberControl::check(step, residual);
    }

    const Vector<double> &x;
    HostVector seen;
  } watching(x);
  solve_with(watching, solver.M);
  check_at_most("a user's control sees that iterate", relative_error(watching.seen, expected),
                1e-5);
}

void check_in_float(Solver &solver)
{
  const Problem &problem = *solver.problem;
  const Operator<float> A(problem.space(), problem.physics());
  const HostVector exact = random_right_hand_side(problem);
  const auto b = to_device<float>(problem.space(), problem.product_by_cells(exact));
  Vector<float> x(problem.space());
  dealii::SolverControl control(100, 1e-6 * b.l2_norm());
  SolverCG<float>(control).solve(A, x, b, Multigrid<float>(A));
  check_at_most("solution in float", relative_error(to_host(x), exact), 1e-4);
  check_iterations(problem, control.last_step());
}

void check_refused_operators(Solver &solver)
{
  const Space &space = solver.problem->space();
  const auto b = to_device<double>(space, random_right_hand_side(*solver.problem));
  const auto solve_with = [&](const Physics &physics) {
    const Operator<double> A(space, physics);
    Vector<double> x(space);
    dealii::SolverControl control(200, reduction * b.l2_norm());
    SolverCG<double>(control).solve(A, x, b, Multigrid<double>(A));
  };
  const dealii::ScalarFunctionFromFunctionObject<2> negative_in_a_corner(
      [](const dealii::Point<2> &x) { return x.norm() > 1.2 ? -1. : 1.; });
  const dealii::Tensor<2, 2> not_symmetric({{1, 0.5}, {0, 1}});
  check_throws("-A", "positive", [&] { solve_with(Laplace(-1.)); });
  check_throws("a sign change", "positive", [&] { solve_with(Laplace(negative_in_a_corner)); });
  check_throws("an indefinite Helmholtz operator", "positive",
               [&] { solve_with(Helmholtz(1., -100.)); });
  check_throws("a tensor that is not symmetric", "symmetric",
               [&] { solve_with(Laplace(not_symmetric)); });
  MultigridData only_amg;
  only_amg.coarsen_mesh = false;
  only_amg.coarse_solver = MultigridData::CoarseSolver::amg;
  const auto linear = Problem::create(solver.problem->settings().with("degree", 1));
  check_throws("-A with AMG alone", "operator is not positive", [&] {
    Multigrid<double>(Operator<double>(linear->space(), Laplace(-1.)), only_amg);
  });
  check_throws("a smoother for -A", "positive",
               [&] { Chebyshev<double>(Operator<double>(space, Laplace(-1.))); });
}

void check_refused_options(Solver &solver)
{
  const auto check_refused = [&](const std::string &parameter, const std::string &value,
                                 const std::string &words) {
    check_throws(parameter + " " + value, words, [&] {
      Multigrid<double>(solver.A, options_of(solver.problem->settings().with(parameter, value)));
    });
  };
  check_refused("coarse degrees", "7, 1", "coarse_degrees");
  check_refused("coarse degrees", "1, 0", "coarse_degrees");
  check_refused("smoother degree", "0", "degree");
  MultigridData lower_bound;
  lower_bound.smoother.smoothing_range = 15;
  check_throws("a range for the fourth kind", "no lower bound",
               [&] { Multigrid<double>(solver.A, lower_bound); });
}

void check_failed_solves(Solver &solver)
{
  const Space &space = solver.problem->space();
  HostVector rhs = random_right_hand_side(*solver.problem);
  const auto solve_within = [&](const unsigned int n_iterations) {
    Vector<double> x(space);
    dealii::SolverControl control(n_iterations, 1e-12);
    SolverCG<double>(control).solve(solver.A, x, to_device<double>(space, rhs), solver.M);
  };
  unsigned int last_step = 0;
  try {
    solve_within(2);
  } catch (const dealii::SolverControl::NoConvergence &failure) {
    last_step = failure.last_step;
  }
  check("NoConvergence after the last allowed step", last_step == 2);

  rhs[rhs.size() / 2] = std::nan("");
  check_throws("NaN in the right-hand side", "not finite", [&] { solve_within(100); });
}

void check_out_of_memory(Solver &solver)
{
  // This is more than the address space, so no system can promise it and fail later.
  check_throws("petabytes", "memory", [&] {
    PointValues<double>(solver.problem->space(), std::numeric_limits<int>::max());
  });
  check_convergence(
      *std::make_unique<Solver>(solver.problem->settings().with("global refinements", 2)));
}

void run_case(const Settings &settings)
{
  const std::map<std::string, void (*)(Solver &)> checks = {
      {"convergence", check_convergence},
      {"symmetry", check_symmetry},
      {"summary", check_summary},
      {"level type", check_level_type},
      {"gathering", check_gathering},
      {"spread levels", check_against_spread_levels},
      {"coefficients by rank", check_coefficients_by_rank},
      {"update", check_update},
      {"update out of float", check_update_out_of_float},
      {"missed update", check_missed_update},
      {"failed update", check_failed_update},
      {"one rank", check_against_one_rank},
      {"finer mesh", check_against_finer_mesh},
      {"deal.II", check_deal_ii_solver},
      {"joined passes", check_joined_passes},
      {"float", check_in_float},
      {"refused operators", check_refused_operators},
      {"refused options", check_refused_options},
      {"failed solves", check_failed_solves},
      {"out of memory", check_out_of_memory}};
  Solver solver(settings);
  solver.problem->describe();
  solver.M.print_summary(details());
  for (const std::string &name : settings.list("checks"))
    checks.at(name)(solver);
}

const Driver driver("cycles", run_case);
} // namespace lobatto::testing::cycles
