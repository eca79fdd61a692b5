// Tutorial 4: -div((1 + |∇u|²) ∇u) = 4 on the unit disc with u = 0 on its boundary, by Newton's
// method. The physics is in stiffening.h.

#include "stiffening.h"

#include <lobatto/lobatto.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/affine_constraints.h>

#include <deal.II/numerics/data_out.h>

#include <fstream>
#include <iostream>

using namespace dealii;

/// Starts from u = 0. All vectors stay on the device.
lobatto::Vector<double> solve(const lobatto::Space &space)
{
  lobatto::Vector<double> u(space);
  const auto linearised_at_u = [&] {
    return lobatto::Physics::custom<StiffeningJacobian>(
        {lobatto::Coefficient::gradient_of(space, u)});
  };
  const lobatto::Operator<double> flux(space, lobatto::Physics::custom<Stiffening>());
  lobatto::Operator<double> jacobian(space, linearised_at_u());
  lobatto::Multigrid<double> multigrid(jacobian);
  const lobatto::Vector<double> load = jacobian.compute_right_hand_side({4.});

  lobatto::Vector<double> residual(space);
  lobatto::Vector<double> step(space);
  for (unsigned int n_steps = 0; n_steps < 10; ++n_steps) {
    flux.evaluate_residual(residual, u);
    residual -= load;
    if (residual.l2_norm() < 1e-9 * load.l2_norm()) {
      std::cout << "Newton steps: " << n_steps << '\n';
      return u;
    }

    // These keep the levels and the compiled kernels, and refresh only the numbers.
    jacobian.update(linearised_at_u());
    multigrid.update();

    step = 0;
    SolverControl control(50, 1e-6 * residual.l2_norm());
    lobatto::SolverCG<double>(control).solve(jacobian, step, residual, multigrid);
    u -= step;
  }
  throw lobatto::Error("Newton's method did not converge.");
}

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);

  Triangulation<2> mesh;
  GridGenerator::hyper_ball(mesh);
  mesh.refine_global(4);
  const MappingQ<2> mapping(3);
  DoFHandler<2> dof_handler(mesh);
  dof_handler.distribute_dofs(FE_Q<2>(3));
  AffineConstraints<double> constraints;
  DoFTools::make_zero_boundary_constraints(dof_handler, constraints);
  constraints.close();

  const lobatto::Space space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping, dof_handler,
                             constraints);
  Vector<double> solution(dof_handler.n_dofs());
  solve(space).copy_to(solution);
  std::cout << "u at the centre: " << solution.linfty_norm() << '\n';

  DataOut<2> data;
  data.add_data_vector(dof_handler, solution, "u");
  data.build_patches();
  std::ofstream file("newton.vtu");
  data.write_vtu(file);
}
