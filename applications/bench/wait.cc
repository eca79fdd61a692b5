// The whole wait of a user who solves once: from closed constraints to the solution in a deal.II
// vector. Then what another coefficient and another load cost.

#include "benchmarks.h"
#include "problem.h"

#include <lobatto/multigrid.h>
#include <lobatto/setup_timer.h>
#include <lobatto/solver_cg.h>

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/lac/vector_memory.h>

#include <algorithm>
#include <optional>

namespace bench
{
namespace
{
constexpr double wait_tolerance = 1e-9;

/// The objects of a program that solves once. Its load is a constant source plus a deal.II vector.
struct OneSolve
{
  OneSolve(const Run &run, const Problem &problem, const HostVector &rhs, HostVector &solution)
  {
    const auto lap = [start = MPI_Wtime(), &run] {
      run.device.synchronize();
      return MPI_Wtime() - start;
    };
    const lobatto::SetupTimer timer;
    space = problem.make_space(run.device, dealii::QGauss<1>(problem.choice.degree + 1));
    A.initialize(*space, lobatto::Laplace());
    M.emplace(A);
    b = A.compute_right_hand_side({1.});
    set_up = lap();
    phases = timer.phases();

    x.reinit(*space);
    x.copy_from(rhs);
    b += x;
    const double loaded = lap();
    solve();
    const double solved = lap();
    x.copy_to(solution);
    copies = (loaded - set_up) + (lap() - solved);
  }

  void solve()
  {
    x = 0;
    dealii::SolverControl control(1000, wait_tolerance * b.l2_norm(), false, false);
    lobatto::SolverCG<double>(control).solve(A, x, b, *M);
    n_iterations = control.last_step();
  }

  double true_residual(const HostVector &solution) const
  {
    lobatto::Vector<double> given(*space), residual(*space);
    given.copy_from(solution);
    A.vmult(residual, given);
    return (residual -= b).l2_norm() / b.l2_norm();
  }

  std::optional<lobatto::Space> space;
  lobatto::Operator<double> A;
  std::optional<lobatto::Multigrid<double>> M;
  lobatto::Vector<double> x, b;

  unsigned int n_iterations = 0;
  // Seconds on this rank.
  double set_up, copies;
  std::vector<lobatto::SetupTimer::Phase> phases;
};

struct Wait
{
  double seconds, set_up, copies;
  std::vector<lobatto::SetupTimer::Phase> phases;
};

void report_phases(const Run &run, const Problem &problem, const char *label, const Wait &wait)
{
  Row row = run.row(label).text("mesh", problem.choice.name);
  double rest = wait.set_up;
  for (const auto &[name, seconds] : wait.phases) {
    row.number(name, 1e3 * seconds);
    rest -= seconds;
  }
  run.report.add(row.number("other", 1e3 * rest));
}
} // namespace

void time_wait(const Run &run, const Problem &problem)
{
  const Stopwatch &stopwatch = run.stopwatch;
  const HostVector rhs = problem.vector(Problem::Field::right_hand_side);
  HostVector solution = rhs;
  std::optional<OneSolve> job;
  std::vector<Wait> waits;
  const double host_bytes_before = peak_host_bytes();
  double host_bytes = 0;
  constexpr int n_repeats = 3;
  for (int k = 0; k <= n_repeats; ++k) {
    job.reset();
    dealii::GrowingVectorMemory<lobatto::Vector<double>>::release_unused_memory();
    const double seconds = stopwatch.once([&] { job.emplace(run, problem, rhs, solution); });
    waits.push_back({seconds, job->set_up, job->copies, job->phases});
    if (k == 0)
      host_bytes = peak_host_bytes() - host_bytes_before;
  }
  std::sort(waits.begin() + 1, waits.end(),
            [](const Wait &a, const Wait &b) { return a.seconds < b.seconds; });
  const Wait &first = waits[0], &later = waits[1 + n_repeats / 2];
  const double residual = job->true_residual(solution);

  const double solve_seconds = stopwatch.median([&] { job->solve(); });
  const double load_seconds = stopwatch.median([&] { job->A.compute_right_hand_side({2.}); });
  double coefficient = 1;
  const auto update = [&] {
    job->A.update(lobatto::Laplace(coefficient += 0.125));
    job->M->update();
  };
  const double update_seconds = stopwatch.median(update);
  run.report.add(run.row(problem)
                     .count("iterations", job->n_iterations)
                     .number("first_s", first.seconds)
                     .number("later_s", later.seconds)
                     .number("setup_s", later.set_up)
                     .number("copies_s", later.copies)
                     .number("solve_s", solve_seconds)
                     .number("update_s", update_seconds)
                     .number("load_s", load_seconds)
                     .number("host_B/DoF", host_bytes / double(problem.n_dofs))
                     .number("dealii_s", problem.mesh_seconds + problem.dof_seconds)
                     .check(residual, 2 * wait_tolerance));
  if (run.options.print_summary) {
    const lobatto::SetupTimer timer;
    const double seconds = stopwatch.once(update);
    report_phases(run, problem, "first, ms", first);
    report_phases(run, problem, "later, ms", later);
    report_phases(run, problem, "update, ms", {seconds, seconds, 0, timer.phases()});
  }
  job.reset();
  dealii::GrowingVectorMemory<lobatto::Vector<double>>::release_unused_memory();
}
} // namespace bench
