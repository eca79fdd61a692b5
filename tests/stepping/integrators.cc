// deal.II's `TimeStepping` on Lobatto's vectors. The problem is the heat equation from an
// eigenvector, with which the only error is that in time.

#include "support/compare.h"
#include "support/driver.h"

#include "emulation/device_under_test.h"

#include <lobatto/lobatto.h>

#include <deal.II/base/time_stepping.h>

namespace lobatto::testing::integrators
{
using namespace dealii::TimeStepping;
using Field = Vector<double>;

/// On a uniform line of linear elements, with a lumped mass.
class Decay
{
public:
  Decay()
      : input(Settings()
                  .with("dimension", 1)
                  .with("triangulation", "shared")
                  .with("subdivisions", n_cells)
                  .with("degree", 1)
                  .with("quadrature", "lobatto")
                  .with("dirichlet", "all")),
        space(device_under_test(), *input.mapping, input.dof_handler, input.constraints,
              input.quadrature),
        stiffness(space, Laplace(diffusion)), mass(space, Mass()),
        inverse_mass(mass.compute_inverse_lumped_mass()),
        start(to_device<double>(
            space, input.interpolate(dealii::ScalarFunctionFromFunctionObject<1>(
                       [](const dealii::Point<1> &x) { return std::sin(M_PI * x[0]); }))))
  {
    space.set_zero(start);
  }

  /// At t = 1. `step(t, dt, u)` returns the new time.
  template <typename Step>
  double error(const unsigned int n_steps, const Step &step) const
  {
    Field u = start;
    for (double t = 0; t < 1 - 1e-9;)
      t = step(t, std::min(1. / n_steps, 1 - t), u);
    u.add(-std::exp(-diffusion * std::pow(2 * n_cells * std::sin(M_PI / 2 / n_cells), 2)), start);
    return u.linfty_norm();
  }

  template <typename Step>
  void print_order(const std::string &name, const Step &step) const
  {
    out() << name << ": order " << std::lround(std::log2(error(16, step) / error(32, step)))
          << '\n';
  }

  const std::function<Field(double, const Field &)> rate = [this](double, const Field &u) {
    Field result(space);
    stiffness.vmult(result, u);
    result.scale(inverse_mass);
    return result *= -1;
  };

  /// (I - τ J)⁻¹ y
  const std::function<Field(double, double, const Field &)> resolvent =
      [this](double, const double tau, const Field &y) {
        const Operator<double> A(space, Helmholtz(tau * diffusion, 1.));
        Field x(space), b(space);
        mass.vmult(b, y);
        dealii::SolverControl control(10, 1e-13 * b.l2_norm());
        SolverCG<double>(control).solve(A, x, b, Multigrid<double>(A));
        return x;
      };

private:
  static constexpr int n_cells = 6;
  static constexpr double diffusion = 0.1;

  const Discretization<1> input;
  const Space space;
  const Operator<double> stiffness, mass;
  const Field inverse_mass;
  Field start;
};

void run()
{
  const Decay decay;
  ExplicitRungeKutta<Field> classic(RK_CLASSIC_FOURTH_ORDER);
  decay.print_order("the classic method", [&](const double t, const double dt, Field &u) {
    return classic.evolve_one_time_step(decay.rate, t, dt, u);
  });

  LowStorageRungeKutta<Field> low_storage(LOW_STORAGE_RK_STAGE3_ORDER3);
  decay.print_order("three stages of low storage", [&](const double t, const double dt, Field &u) {
    Field first = u, second = u;
    return low_storage.evolve_one_time_step(decay.rate, t, dt, u, first, second);
  });

  ImplicitRungeKutta<Field> implicit(SDIRK_TWO_STAGES, 10, 1e-12);
  decay.print_order("two implicit stages", [&](const double t, const double dt, Field &u) {
    return implicit.evolve_one_time_step(decay.rate, decay.resolvent, t, dt, u);
  });

  EmbeddedExplicitRungeKutta<Field> embedded(DOPRI, 1.2, 0.5, 1e-6, 1, 1e-10, 1e-12);
  check_at_most(
      "Dormand and Prince's method finds its own steps",
      decay.error(1, [&](const double t, const double dt,
                         Field &u) { return embedded.evolve_one_time_step(decay.rate, t, dt, u); }),
      1e-9);
}

const Driver driver("integrators", run);
} // namespace lobatto::testing::integrators
