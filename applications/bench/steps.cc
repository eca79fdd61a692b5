// Time steps, in double.

#include "benchmarks.h"
#include "problem.h"

#include "12-euler/euler.h"
#include "12-euler/runge_kutta.h"
#include "7-wave/leapfrog.h"

#include <lobatto/lobatto.h>

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/lac/vector_memory.h>

namespace bench
{
namespace
{
using StepVector = lobatto::Vector<double>;

/// What one more call asks of the GPU's driver.
Row with_traffic(Row row, const Run &run, const std::function<void()> &step)
{
  const lobatto::Device::Traffic before = run.device.traffic();
  step();
  const lobatto::Device::Traffic after = run.device.traffic();
  const auto total = [](const std::size_t count) { return sum_over_ranks(double(count)); };
  return row.number("allocations", total(after.n_allocations - before.n_allocations))
      .number("to_host_MB", 1e-6 * total(after.bytes_to_host - before.bytes_to_host));
}
} // namespace

void time_wave_step(const Run &run, const Problem &problem)
{
  const lobatto::Space space =
      problem.make_space(run.device, dealii::QGauss<1>(problem.choice.degree + 1));
  const lobatto::Operator<double> stiffness(space, lobatto::Laplace());
  const StepVector inverse_mass =
      lobatto::Operator<double>(space, lobatto::Mass()).compute_inverse_lumped_mass();
  StepVector u(space), velocity(space), product = stiffness.compute_diagonal();
  product.scale(inverse_mass);
  const double dt = 0.5 / std::sqrt(product.linfty_norm());
  u.copy_from(problem.vector(Problem::Field::right_hand_side));
  const auto step = [&] {
    stiffness.vmult(product, u);
    lobatto::for_each_entry<Leapfrog>(u, velocity, product, inverse_mass, dt, dt);
  };

  step();
  StepVector expected = u;
  expected.add(dt, velocity);
  step();
  product.scale(inverse_mass);
  expected.add(-dt * dt, product);
  const double error = (expected -= u).linfty_norm();

  const double seconds = run.stopwatch.median(step);
  const Row row = run.row(problem)
                      .number("ms", 1e3 * seconds)
                      .number("GDoF/s", 1e-9 * double(problem.n_dofs) / seconds);
  run.report.add(with_traffic(row, run, step).check(error, 1e-13));
}

// A uniform wind carries a density that is linear in space, so the exact rate is a constant.
void time_euler_stage(const Run &run, const Problem &problem)
{
  constexpr double wind = 0.5, slope = 0.1, dt = 1e-6;
  const unsigned int dim = problem.choice.dimension;
  const lobatto::Space space =
      problem.make_space(run.device, dealii::QGauss<1>(problem.choice.degree + 1));
  Problem::require_straight_cells(space, run.kernel);
  lobatto::Physics physics = lobatto::Physics::custom<EulerCells>().with_faces<EulerFaces>();
  for (const unsigned int id : problem.boundary_ids())
    physics = physics.with_boundary<EulerOutflow>(id);
  const auto gas_at = [&](const double time) {
    std::vector<double> offsets(dim + 2, wind);
    offsets.front() = 1;
    offsets.back() = dim * wind * wind / 2;
    std::vector<double> slopes = offsets;
    for (unsigned int c = 0; c < dim + 2; ++c) {
      offsets[c] *= 2 - time * dim * wind * slope;
      slopes[c] *= slope;
    }
    offsets.back() += 1;
    return problem.ramp(offsets, slopes);
  };
  StepVector error = RungeKutta(space, physics, gas_at(dt)).solution();
  RungeKutta method(space, physics, gas_at(0));
  method.stage(1, dt);
  error -= method.solution();

  const auto stage = [&] { method.stage(0.25, dt); };
  const double seconds = run.stopwatch.median(stage);
  const Row row = run.row(problem)
                      .number("ms", 1e3 * seconds)
                      .number("GDoF/s", 1e-9 * double(problem.n_dofs) / seconds);
  run.report.add(with_traffic(row, run, stage).check(error.linfty_norm() / (dt * slope), 1e-5));
}

// Backward Euler, with another step size each time.
void time_heat_step(const Run &run, const Problem &problem)
{
  constexpr double tolerance = 1e-9;
  double dt = 0.01;
  const lobatto::Space space =
      problem.make_space(run.device, dealii::QGauss<1>(problem.choice.degree + 1));
  const lobatto::Operator<double> mass(space, lobatto::Mass());
  lobatto::Operator<double> A(space, lobatto::Helmholtz(dt, 1.));
  lobatto::Multigrid<double> M(A);
  StepVector old(space), u(space), b(space);
  old.copy_from(problem.vector(Problem::Field::right_hand_side));
  space.distribute(old);

  unsigned int n_iterations = 0;
  const auto solve = [&] {
    u = 0;
    dealii::SolverControl control(1000, tolerance * b.l2_norm());
    lobatto::SolverCG<double>(control).solve(A, u, b, M);
    n_iterations = control.last_step();
  };
  const auto step = [&] {
    A.update(lobatto::Helmholtz(dt *= 1.01, 1.));
    M.update();
    mass.evaluate_residual(b, old);
    solve();
    space.distribute(u);
  };
  const double step_seconds = run.stopwatch.median(step);
  const double solve_seconds = run.stopwatch.median(solve);
  Row row = with_traffic(run.row(problem)
                             .count("iterations", n_iterations)
                             .number("ms", 1e3 * step_seconds)
                             .number("solve_ms", 1e3 * solve_seconds)
                             .number("solves", step_seconds / solve_seconds),
                         run, step);
  A.evaluate_residual(old, u);
  run.report.add(row.check((old -= b).l2_norm(), 2 * tolerance * b.l2_norm()));
  dealii::GrowingVectorMemory<StepVector>::release_unused_memory();
}
} // namespace bench
