// Meshes and materials on which plain multigrid is slow: what it chooses there, and how it does.

#include "multigrid/options.h"
#include "multigrid/solve.h"
#include "support/driver.h"

#include <lobatto/multigrid.h>

#include <sstream>

namespace lobatto::testing::hard_problems
{
struct Solver
{
  explicit Solver(const Settings &settings)
      : problem(Problem::create(settings)), A(problem->space(), problem->physics()),
        M(A, options_of(settings))
  {
  }

  /// For a constant source, whose solution is made of the modes that smoothers miss.
  Vector<double> load() const { return A.compute_right_hand_side({source()}); }

  Coefficient source() const
  {
    if (problem->space().n_components() == 1)
      return 1.;
    if (problem->space().dimension() == 2)
      return dealii::Tensor<1, 2>({1, 2});
    return dealii::Tensor<1, 3>({1, 2, 3});
  }

  unsigned int solve(Vector<double> &x, const Vector<double> &b,
                     const unsigned int max_steps = 200) const
  {
    dealii::SolverControl control(max_steps, reduction * b.l2_norm());
    SolverCG<double>(control).solve(A, x, b, M);
    details() << "  iterations: " << control.last_step() << std::endl;
    return control.last_step();
  }

  std::unique_ptr<Problem> problem;
  Operator<double> A;
  Multigrid<double> M;
};

/// The residual is deal.II's. The terms of a row cancel, and leave their round-off in it.
void check_convergence(Solver &solver)
{
  const Problem &problem = *solver.problem;
  const Vector<double> b = solver.load();
  Vector<double> x(problem.space());
  check_iterations(problem, solver.solve(x, b));
  HostVector residual = problem.product_by_cells(to_host(x));
  residual -= to_host(b);
  x.scale(solver.A.compute_diagonal());
  check_at_most("true residual", residual.l2_norm(),
                1.01 * reduction * b.l2_norm() + 1e-13 * x.l2_norm());
}

/// The load is a product, and so suits any null space.
void check_singular(Solver &solver)
{
  check_iterations(*solver.problem, solve(*solver.problem, solver.A, solver.M));
}

/// A user's bounds are those of D⁻¹A on the levels of the mesh.
void check_given_bounds(Solver &solver)
{
  MultigridData options = options_of(solver.problem->settings());
  options.smoother.max_eigenvalue = 7;
  options.smoother.n_lanczos_steps = 0;
  const Multigrid<double> M(solver.A, options);
  const LevelSummary finest = M.summary()[0];
  check("the diagonal, with the given bound",
        finest.smoothing == "diagonal" && finest.eigenvalue_bounds.second == 7);
  check_symmetric_and_positive(*solver.problem, M, 1e-3);
}

void check_choices(Solver &solver)
{
  const Settings &settings = solver.problem->settings();
  const std::vector<LevelSummary> levels = solver.M.summary();
  check("smoothing by " + settings.text("level smoothing"),
        settings.is("level smoothing", levels[0].smoothing), levels[0].smoothing);
  check("coarse solver " + settings.text("coarse method"),
        settings.is("coarse method", levels.back().method), levels.back().method);

  std::ostringstream table;
  solver.M.print_summary(table);
  bool is_explained = (levels[0].smoothing == "diagonal" || !levels[0].reason.empty()) &&
                      (levels.back().method == "dense" || !levels.back().reason.empty());
  for (const LevelSummary &level : levels)
    is_explained = is_explained &&
                   (table.str().empty() || table.str().find(level.reason) != std::string::npos);
  check("the summary says why", is_explained, table.str());
}

void check_no_diagnosis(Solver &solver)
{
  check("no diagnosis", solver.M.diagnosis().empty(), solver.M.diagnosis());
}

void check_plain(Solver &solver)
{
  const std::vector<LevelSummary> levels = solver.M.summary();
  check("all levels are plain",
        std::all_of(levels.begin(), levels.end() - 1, [](const LevelSummary &level) {
          return level.smoothing == "diagonal" && level.smoother_degree == 4 &&
                 level.reason.empty();
        }));
  check_no_diagnosis(solver);
}

/// The conditioning of these problems shows in the cycle's round-off.
void check_symmetry(Solver &solver)
{
  check_symmetric_and_positive(*solver.problem, solver.M,
                               solver.M.summary()[0].in_float ? 1e-3 : 1e-7);
}

/// To another coefficient and back, each time to the choices and the map of a new cycle.
void check_update(Solver &solver)
{
  Problem &problem = *solver.problem;
  const std::string first = problem.settings().text("coefficient");
  const HostVector b = random_right_hand_side(problem);
  HostVector x(b.size());
  HostVector expected(b.size());
  for (const std::string &coefficient : {problem.settings().text("new coefficient"), first}) {
    // By the third use a GPU replays a recording.
    for (int use = 0; use < 3; ++use)
      solver.M.vmult(x, b);
    problem.change_equation("coefficient", coefficient);
    solver.A.update(problem.physics());
    solver.M.update();
    const Multigrid<double> fresh(solver.A, options_of(problem.settings()));
    for (int use = 0; use < 3; ++use)
      solver.M.vmult(x, b);
    fresh.vmult(expected, b);
    const std::vector<LevelSummary> levels = solver.M.summary();
    out() << "  updated to " << coefficient << ": " << levels[0].smoothing << ", "
          << levels.back().method << std::endl;
    check_at_most("it equals a new cycle", relative_error(x, expected), 1e-6);
  }
}

void check_stall(Solver &solver)
{
  const Settings &settings = solver.problem->settings();
  std::ostringstream message;
  try {
    Vector<double> x(solver.problem->space());
    solver.solve(x, solver.load(), settings.integer("max iterations"));
  } catch (const dealii::SolverControl::NoConvergence &failure) {
    failure.print_info(message);
  }
  for (const std::string &words : settings.list("diagnosis"))
    check("the stall's message has \"" + words + "\"",
          message.str().find(words) != std::string::npos, message.str());
}

void run_case(const Settings &settings)
{
  const std::map<std::string, void (*)(Solver &)> checks = {{"convergence", check_convergence},
                                                            {"choices", check_choices},
                                                            {"plain", check_plain},
                                                            {"no diagnosis", check_no_diagnosis},
                                                            {"singular", check_singular},
                                                            {"given bounds", check_given_bounds},
                                                            {"symmetry", check_symmetry},
                                                            {"update", check_update},
                                                            {"stall", check_stall}};
  Solver solver(settings);
  solver.M.print_summary(details());
  for (const std::string &name : settings.list("checks"))
    checks.at(name)(solver);
}

const Driver driver("hard_problems", run_case);
} // namespace lobatto::testing::hard_problems
