#pragma once

#include "stage.h"

#include <lobatto/lobatto.h>

/// The three-stage method of Shu and Osher for M du/dt = R(u), on a discontinuous space.
class RungeKutta
{
public:
  /// `u` starts as the L2 projection of `initial`.
  RungeKutta(const lobatto::Space &space, const lobatto::Physics &physics,
             const lobatto::Coefficient &initial)
      : R(space, physics), inverse_mass(space),
        u(lobatto::Operator<double>(space, lobatto::Mass()).compute_load({initial})), rate(space)
  {
    inverse_mass.vmult(u, u);
    start = u;
  }

  void step(const double dt)
  {
    for (const double share : {1., 1. / 4, 2. / 3})
      stage(share, dt);
    start = u;
  }

  void stage(const double share, const double dt)
  {
    R.evaluate_residual(rate, u);
    inverse_mass.vmult(rate, rate);
    lobatto::for_each_entry<Stage>(u, start, rate, share, dt);
  }

  const lobatto::Vector<double> &solution() const { return u; }

private:
  const lobatto::Operator<double> R;
  const lobatto::InverseMass<double> inverse_mass;
  lobatto::Vector<double> u, start, rate;
};
