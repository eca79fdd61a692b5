// Tutorial 10: the lid-driven cavity at the Reynolds number 400, by Newton's method. The equations
// are in navier_stokes.h.

#include "navier_stokes.h"

#include <lobatto/lobatto.h>

#include <deal.II/base/conditional_ostream.h>

#include <deal.II/distributed/shared_tria.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/affine_constraints.h>

#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/fe_field_function.h>
#include <deal.II/numerics/vector_tools_boundary.h>

#include <iomanip>
#include <iostream>

using namespace dealii;

/// Improves the whole field u. Returns the most iterations that a linear solve took.
unsigned int solve_by_newton(const lobatto::Space &space, const double reynolds,
                             lobatto::Vector<double> &u)
{
  const auto physics = lobatto::Physics::custom<NavierStokes>({1 / reynolds});
  const lobatto::Operator<double> equations(space, physics);
  lobatto::Operator<double> jacobian(space, physics.jacobian_at(space, u));
  lobatto::Multigrid<double> multigrid(jacobian);
  // One solver for all steps, which then share its vectors.
  SolverControl control(60, 0);
  lobatto::SolverFGMRES<double> solver(control);

  lobatto::Vector<double> residual(space), change(space);
  unsigned int most_iterations = 0;
  for (unsigned int step = 0; step < 12; ++step) {
    equations.evaluate_residual(residual, u);
    control.set_tolerance(1e-4 * residual.l2_norm());
    change = 0;
    solver.solve(jacobian, change, residual, multigrid);
    most_iterations = std::max(most_iterations, control.last_step());
    u -= change;
    space.distribute(u);
    if (change.linfty_norm() < 1e-5)
      return most_iterations;
    jacobian.update(physics.jacobian_at(space, u));
    multigrid.update();
  }
  throw std::runtime_error("Newton's method did not converge.");
}

/// From the x-velocities on x = 1/2 of Ghia, Ghia and Shin, J. Comput. Phys. 48, 1982.
double largest_deviation(const DoFHandler<2> &dof_handler, const Vector<double> &solution)
{
  const std::map<double, double> published = {
      {0.0547, -0.0819}, {0.1016, -0.1461}, {0.1719, -0.2430}, {0.2813, -0.3273}, {0.4531, -0.1712},
      {0.6172, 0.0214},  {0.7344, 0.1626},  {0.8516, 0.2909},  {0.9531, 0.5589},  {0.9766, 0.7584}};
  const Functions::FEFieldFunction<2> field(dof_handler, solution);
  double largest = 0;
  for (const auto &[y, velocity] : published)
    largest = std::max(largest, std::abs(field.value({0.5, y}, 0) - velocity));
  return largest;
}

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const bool is_first_rank = Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0;
  const ConditionalOStream out(std::cout, is_first_rank), log(std::clog, is_first_rank);

  parallel::shared::Triangulation<2> mesh(MPI_COMM_WORLD);
  GridGenerator::hyper_cube(mesh, 0, 1, true);
  mesh.refine_global(3);
  const MappingQ<2> mapping(1);
  DoFHandler<2> dof_handler(mesh);
  Vector<double> solution;

  for (unsigned int cycle = 0; cycle < 3; ++cycle) {
    mesh.refine_global();
    dof_handler.distribute_dofs(FESystem<2>(FE_Q<2>(2), 2, FE_Q<2>(1), 1));
    AffineConstraints<double> constraints;
    // The lid comes last, so that its ends are at rest.
    for (const types::boundary_id id : {0, 1, 2, 3})
      VectorTools::interpolate_boundary_values(
          mapping, dof_handler, id,
          Functions::ConstantFunction<2>(std::vector{id == 3 ? 1. : 0., 0., 0.}), constraints,
          ComponentMask(std::vector{true, true, false}));
    constraints.close();

    const lobatto::Space space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping, dof_handler,
                               constraints);
    lobatto::Vector<double> u(space);
    space.distribute(u);
    // Newton's method needs a start that is near enough.
    solve_by_newton(space, 100, u);
    const unsigned int most_iterations = solve_by_newton(space, 400, u);
    log << "  at most " << most_iterations << " iterations" << std::endl;

    solution.reinit(dof_handler.n_dofs());
    u.copy_to(solution);
    out << dof_handler.n_dofs() << " DoFs: within " << std::fixed << std::setprecision(2)
        << 100 * largest_deviation(dof_handler, solution) << "% of the published velocities"
        << std::endl;
  }

  DataOut<2> data;
  data.add_data_vector(dof_handler, solution, {"u", "u", "p"},
                       {DataComponentInterpretation::component_is_part_of_vector,
                        DataComponentInterpretation::component_is_part_of_vector,
                        DataComponentInterpretation::component_is_scalar});
  data.build_patches(2);
  data.write_vtu_in_parallel("cavity.vtu", MPI_COMM_WORLD);
}
