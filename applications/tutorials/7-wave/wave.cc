// Tutorial 7: a square membrane swings, in explicit time steps on a mesh with hanging nodes. The
// step is in wave_stepper.h.

#include "wave_stepper.h"

#include <deal.II/base/conditional_ostream.h>
#include <deal.II/base/quadrature_lib.h>

#include <deal.II/distributed/shared_tria.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/affine_constraints.h>

#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/vector_tools_integrate_difference.h>
#include <deal.II/numerics/vector_tools_interpolate.h>

#include <iomanip>
#include <iostream>

using namespace dealii;

/// The exact solution.
ScalarFunctionFromFunctionObject<2> membrane(const double time)
{
  return ScalarFunctionFromFunctionObject<2>([time](const Point<2> &p) {
    constexpr double pi = numbers::PI;
    return std::cos(std::sqrt(5.) * pi * time) * std::sin(2 * pi * p[0]) * std::sin(pi * p[1]);
  });
}

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const ConditionalOStream out(std::cout, Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0);

  parallel::shared::Triangulation<2> mesh(MPI_COMM_WORLD);
  GridGenerator::hyper_cube(mesh);
  mesh.refine_global(2);
  for (const auto &cell : mesh.active_cell_iterators())
    if (cell->center().norm() < 0.7)
      cell->set_refine_flag();
  mesh.execute_coarsening_and_refinement();
  const MappingQ<2> mapping(1);
  DoFHandler<2> dof_handler(mesh);
  Vector<double> solution;

  // The steps shrink with the cells, as stability demands.
  constexpr double end_time = 0.7;
  double last_error = 0;
  for (const unsigned int n_steps : {140, 280, 560}) {
    mesh.refine_global();
    dof_handler.distribute_dofs(FE_Q<2>(4));
    AffineConstraints<double> constraints;
    DoFTools::make_hanging_node_constraints(dof_handler, constraints);
    DoFTools::make_zero_boundary_constraints(dof_handler, constraints);
    constraints.close();
    solution.reinit(dof_handler.n_dofs());
    VectorTools::interpolate(mapping, dof_handler, membrane(0), solution);

    const lobatto::Space space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping, dof_handler,
                               constraints);
    WaveStepper stepper(space, end_time / n_steps);
    stepper.u.copy_from(solution);
    for (unsigned int step = 0; step < n_steps; ++step)
      stepper.step();
    space.distribute(stepper.u);
    stepper.u.copy_to(solution);

    Vector<double> errors(mesh.n_active_cells());
    VectorTools::integrate_difference(mapping, dof_handler, solution, membrane(end_time), errors,
                                      QGauss<2>(6), VectorTools::L2_norm);
    const double error = VectorTools::compute_global_error(mesh, errors, VectorTools::L2_norm);
    out << dof_handler.n_dofs() << " DoFs, " << n_steps << " steps: L2 error " << std::scientific
        << std::setprecision(3) << error;
    if (last_error > 0)
      out << ", order " << std::fixed << std::setprecision(1) << std::log2(last_error / error);
    out << std::endl;
    last_error = error;
  }

  DataOut<2> data;
  data.add_data_vector(dof_handler, solution, "u");
  data.build_patches(4);
  data.write_vtu_in_parallel("wave.vtu", MPI_COMM_WORLD);
}
