#pragma once

#include <lobatto/lobatto.h>

/// Crank-Nicolson for du/dt = Δu: (M + dt/2 K) u_new = (M - dt/2 K) u_old, on one mesh.
class HeatStepper
{
public:
  HeatStepper(const lobatto::Space &space, const lobatto::DirichletBoundary &boundary,
              const double dt)
      : u(space), space(space), boundary(boundary), left(space, lobatto::Helmholtz(dt / 2, 1.)),
        right(space, lobatto::Helmholtz(-dt / 2, 1.)), multigrid(left), from_old(space)
  {
  }

  /// `boundary_values` are those at the end of the step.
  void step(const lobatto::Coefficient &boundary_values)
  {
    // `vmult` would take the old boundary values for zero. This reads all of u.
    right.evaluate_residual(from_old, u);

    // The new boundary values enter through the right-hand side, and again at the end.
    boundary.set_values(boundary_values);
    lobatto::Vector<double> b = left.compute_right_hand_side({});
    b += from_old;

    space.set_zero(u);
    dealii::SolverControl control(50, 1e-11 * b.l2_norm());
    lobatto::SolverCG<double>(control).solve(left, u, b, multigrid);
    space.distribute(u);
  }

  /// The whole field, with boundary values and hanging nodes.
  lobatto::Vector<double> u;

private:
  const lobatto::Space space;
  const lobatto::DirichletBoundary boundary;
  const lobatto::Operator<double> left, right;
  const lobatto::Multigrid<double> multigrid;
  lobatto::Vector<double> from_old;
};
