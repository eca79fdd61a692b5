// CG's own test can be wrong in two ways. Its residual is a recurrence, which round-off separates
// from b - A x. And a few large entries of b, as from a Robin coefficient of 1e12, make a residual
// look small that leaves the interior unsolved. So the residual is computed anew, and a V-cycle on
// it estimates the error, which no scaling of the equations changes.

#include "convergence.h"

#include "errors.h"

#include <lobatto/solver_cg.h>
#include <lobatto/solver_fgmres.h>

#include <iomanip>

namespace solve
{
namespace
{
using DeviceVector = lobatto::Vector<double>;

/// The error may be this many tolerances, as it is in a well scaled problem. A residual that is
/// further above the tolerance is beyond repair.
constexpr double margin = 100;

struct Accuracy
{
  /// Relative to b.
  double residual;
  /// Norms of the estimated error, of x, and of x less its mean.
  double error, size, variation;

  /// How many times too large the residual or the error is. A constant in x, as from a boundary
  /// value, does not count, unless round-off in it covers the rest.
  double excess(const double tolerance) const
  {
    const double allowed_error = std::max(margin * tolerance * variation, 1e-14 * size);
    return std::max(residual / tolerance, error > 0 ? error / allowed_error : 0);
  }
};

void remove_mean(DeviceVector &vector, const DeviceVector &ones)
{
  vector.add(-(ones * vector) / ones.norm_sqr(), ones);
}

/// Leaves the residual in `r`.
double relative_residual(const LinearSystem &system, const DeviceVector &x, DeviceVector &r)
{
  system.A.vmult(r, x);
  r.sadd(-1, system.b);
  return r.l2_norm() / system.b.l2_norm();
}

/// The same, and one V-cycle for the error.
Accuracy measure_accuracy(const LinearSystem &system, const DeviceVector &x, DeviceVector &r)
{
  const double residual = relative_residual(system, x, r);

  DeviceVector work(x);
  remove_mean(work, system.ones);
  const double variation = work.l2_norm();

  if (system.is_singular)
    remove_mean(r, system.ones);
  system.M.vmult(work, r);
  if (system.is_singular)
    remove_mean(work, system.ones);
  return {residual, work.l2_norm(), x.l2_norm(), variation};
}

/// Adds the solution of A d = r to x, as far as the steps allow. Returns their number.
unsigned int correct(const LinearSystem &system, DeviceVector &x, const DeviceVector &r,
                     const double reduction, const unsigned int max_steps)
{
  DeviceVector correction;
  correction.reinit(x);
  dealii::SolverControl control(max_steps, reduction * r.l2_norm());
  try {
    lobatto::SolverCG<double>(control).solve(system.A, correction, r, system.M);
  } catch (const dealii::SolverControl::NoConvergence &) {
    // Each step has lowered the error, and the caller measures what is left.
  }
  x += correction;
  return control.last_step();
}

/// Empty if there is none.
std::string shortfall_of(const Accuracy &accuracy, const SolverSettings &settings,
                         const bool has_steps_left)
{
  std::ostringstream text;
  text << std::setprecision(2);
  if (accuracy.residual > settings.tolerance)
    text
        << "The true residual is " << accuracy.residual << ", above the tolerance "
        << settings.tolerance
        << ". The cause is round-off: the terms of A u are far larger than their sum, as in a thin "
           "body, with a strong contrast or on a very fine mesh.";
  else if (accuracy.error > margin * std::max(settings.tolerance, 1e-14) * accuracy.size)
    text << "The residual is below the tolerance, but the relative error is about "
         << accuracy.error / accuracy.size << ". "
         << (has_steps_left ? "The cause is round-off, with data of very different sizes."
                            : "Raise Maximum iterations in Solver.");
  return text.str();
}

/// Warns if it is not.
bool is_reached_by_fgmres(const double residual, const double tolerance)
{
  if (residual <= 2 * tolerance)
    return true;
  std::ostringstream text;
  text << std::setprecision(2) << "The true residual is " << residual << ", above the tolerance "
       << tolerance
       << ". The cause is round-off, or a small net flux into an enclosed flow, which was taken "
          "out.";
  warn(text.str());
  return false;
}
} // namespace

Convergence solve_to_tolerance(const LinearSystem &system, DeviceVector &x,
                               const SolverSettings &settings, const bool may_warn)
{
  const double load_norm = system.b.l2_norm(), tolerance = settings.tolerance;
  dealii::SolverControl control(settings.max_iterations, tolerance * load_norm);
  try {
    if (system.needs_fgmres)
      lobatto::SolverFGMRES<double>(control).solve(system.A, x, system.b, system.M);
    else
      lobatto::SolverCG<double>(control).solve(system.A, x, system.b, system.M);
  } catch (const dealii::SolverControl::NoConvergence &stop) {
    DeviceVector r(x);
    const std::string diagnosis = system.M.diagnosis();
    fail(system.needs_fgmres ? "FGMRES" : "CG", " did not converge: after ", stop.last_step,
         " iterations the relative residual is ", relative_residual(system, x, r),
         ". See Tolerance and Maximum iterations in Solver.", diagnosis.empty() ? "" : " ",
         diagnosis);
  }
  unsigned int n_steps = control.last_step();
  if (n_steps == 0)
    return {0, load_norm > 0 ? 1. : 0., true};

  DeviceVector r(x);
  if (system.needs_fgmres) {
    const double residual = relative_residual(system, x, r);
    return {n_steps, residual, is_reached_by_fgmres(residual, tolerance)};
  }
  Accuracy accuracy = measure_accuracy(system, x, r);
  for (double previous = HUGE_VAL; n_steps < settings.max_iterations;) {
    const double excess = accuracy.excess(tolerance);
    if (excess <= 1 || excess > previous / 2 || accuracy.residual > margin * tolerance)
      break;
    n_steps += correct(system, x, r, std::clamp(0.1 / excess, 1e-9, 1e-2),
                       settings.max_iterations - n_steps);
    accuracy = measure_accuracy(system, x, r);
    previous = excess;
  }

  const std::string shortfall = shortfall_of(accuracy, settings, n_steps < settings.max_iterations);
  if (may_warn && !shortfall.empty())
    warn(shortfall);
  return {n_steps, accuracy.residual, shortfall.empty()};
}

DeviceVector ones_on_free_dofs(const lobatto::Space &space)
{
  DeviceVector ones(space);
  ones = 1;
  space.set_zero(ones);
  return ones;
}

lobatto::MultigridData multigrid_options(const SolverSettings &settings)
{
  lobatto::MultigridData options;
  options.smoother.degree = settings.smoother_degree;
  return options;
}
} // namespace solve
