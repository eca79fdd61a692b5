#pragma once

#include "leapfrog.h"

#include <lobatto/lobatto.h>

/// The leapfrog method for d²u/dt² = Δu with u = 0 on the walls, from rest.
class WaveStepper
{
public:
  WaveStepper(const lobatto::Space &space, const double dt)
      : u(space), dt(dt), stiffness(space, lobatto::Laplace()),
        inverse_mass(
            lobatto::Operator<double>(space, lobatto::Mass()).compute_inverse_lumped_mass()),
        velocity(space), product(space)
  {
  }

  /// Two passes over memory, and no solve.
  void step()
  {
    stiffness.vmult(product, u);
    // The velocity is half a step behind, except at the start.
    const double kick = n_steps++ == 0 ? dt / 2 : dt;
    lobatto::for_each_entry<Leapfrog>(u, velocity, product, inverse_mass, kick, dt);
  }

  /// Only its free entries move, which are all that `vmult` reads.
  lobatto::Vector<double> u;

private:
  const double dt;
  unsigned int n_steps = 0;
  const lobatto::Operator<double> stiffness;
  const lobatto::Vector<double> inverse_mass;
  lobatto::Vector<double> velocity, product;
};
