#pragma once

#include "stiffening.h"

#include <lobatto/lobatto.h>

/// Newton's method for -div((1 + |∇u|²) ∇u) = 4. All vectors stay on the device.
class StiffeningSolver
{
public:
  /// Starts from u = 0.
  explicit StiffeningSolver(const lobatto::Space &space)
      : u(space), space(space), flux(space, physics),
        jacobian(space, physics.jacobian_at(space, u)), multigrid(jacobian),
        load(flux.compute_load({4.})), residual(space), change(space)
  {
  }

  /// Returns false, and leaves u as it is, if that is the solution.
  bool step()
  {
    flux.evaluate_residual(residual, u);
    residual -= load;
    if (residual.l2_norm() < 1e-10 * load.l2_norm())
      return false;

    // These keep the levels and the compiled kernels, and refresh only the numbers.
    jacobian.update(physics.jacobian_at(space, u));
    multigrid.update();

    change = 0;
    dealii::SolverControl control(50, 1e-6 * residual.l2_norm());
    lobatto::SolverCG<double>(control).solve(jacobian, change, residual, multigrid);
    // The solve gives the free DoFs alone. The hanging nodes must follow them.
    u -= change;
    space.distribute(u);
    return true;
  }

  lobatto::Vector<double> u;

private:
  const lobatto::Space space;
  const lobatto::Physics physics = lobatto::Physics::custom<Stiffening>();
  const lobatto::Operator<double> flux;
  lobatto::Operator<double> jacobian;
  lobatto::Multigrid<double> multigrid;
  const lobatto::Vector<double> load;
  lobatto::Vector<double> residual, change;
};
