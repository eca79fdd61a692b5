#pragma once

#include "bending_force.h"
#include "neo_hooke.h"

#include <lobatto/lobatto.h>

/// Follows a neo-Hookean body under a growing load, by Newton's method.
class LoadStepper
{
public:
  explicit LoadStepper(const lobatto::Space &space)
      : u(space), space(space), stress(space, material),
        force(space, lobatto::Physics::custom<BendingForce>({lambda, mu})),
        jacobian(space, material.jacobian_at(space, u)), multigrid(jacobian), load(space),
        residual(space), change(space), lifted(space)
  {
  }

  /// Finds the balance with the force at this time and with the space's present boundary values.
  /// Returns the number of Newton steps.
  unsigned int advance_to(const double time)
  {
    force.set_time(time);
    force.evaluate_residual(load, u);
    for (unsigned int n_steps = 0; n_steps < 20; ++n_steps) {
      stress.evaluate_residual(residual, u);
      residual -= load;
      if (n_steps > 0 && residual.l2_norm() < 1e-9 * load.l2_norm())
        return n_steps;
      jacobian.update(material.jacobian_at(space, u));
      multigrid.update();

      // Moving the boundary alone would turn the cells along it inside out. So its motion goes
      // through the Jacobian, and the inner nodes come along.
      change = u;
      space.distribute(change);
      change -= u;
      jacobian.evaluate_residual(lifted, change);
      residual += lifted;

      change = 0;
      dealii::SolverControl control(100, 1e-7 * residual.l2_norm());
      lobatto::SolverCG<double>(control).solve(jacobian, change, residual, multigrid);
      u -= change;
      space.distribute(u);
    }
    throw lobatto::Error("Newton's method did not converge.");
  }

  lobatto::Vector<double> u;

private:
  static constexpr double lambda = 2, mu = 1;

  const lobatto::Space space;
  const lobatto::Physics material = lobatto::Physics::custom<NeoHooke>({lambda, mu});
  lobatto::Operator<double> stress, force, jacobian;
  lobatto::Multigrid<double> multigrid;
  lobatto::Vector<double> load, residual, change, lifted;
};
