// Tutorial 6: a spot of heat spreads over a square and out through its walls, on a mesh that
// follows it. The time step is in heat_stepper.h.

#include "heat_stepper.h"

#include <deal.II/base/conditional_ostream.h>
#include <deal.II/base/quadrature_lib.h>

#include <deal.II/distributed/tria.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/la_parallel_vector.h>

#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/error_estimator.h>
#include <deal.II/numerics/vector_tools_integrate_difference.h>
#include <deal.II/numerics/vector_tools_interpolate.h>

#if DEAL_II_VERSION_GTE(9, 7, 0)
#include <deal.II/numerics/solution_transfer.h>
#else
#include <deal.II/distributed/solution_transfer.h>
using dealii::parallel::distributed::SolutionTransfer;
#endif

#include <iomanip>
#include <iostream>

using namespace dealii;
using HostVector = LinearAlgebra::distributed::Vector<double>;

/// The exact solution.
ScalarFunctionFromFunctionObject<2> spot(const double time)
{
  return ScalarFunctionFromFunctionObject<2>([age = time + 0.002](const Point<2> &p) {
    return std::exp(-p.distance_square({0.3, 0.2}) / (4 * age)) * 0.002 / age;
  });
}

class HeatRun
{
public:
  HeatRun() : mesh(MPI_COMM_WORLD), dof_handler(mesh)
  {
    GridGenerator::hyper_cube(mesh);
    mesh.refine_global(2);
    distribute_dofs();
    for (unsigned int cycle = 0; cycle < 4; ++cycle) {
      if (cycle > 0)
        adapt_mesh();
      solution.zero_out_ghost_values();
      VectorTools::interpolate(mapping, dof_handler, spot(0), solution);
      solution.update_ghost_values();
    }
  }

  /// Between its two copies, no vector leaves the device.
  void advance(const double dt, const unsigned int n_steps)
  {
    const lobatto::Space space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping, dof_handler,
                               constraints);
    const lobatto::DirichletBoundary walls(space, mapping, dof_handler, {0});
    HeatStepper stepper(space, walls, dt);
    stepper.u.copy_from(solution);
    walls.set_values(spot(time));
    space.distribute(stepper.u);
    for (unsigned int step = 0; step < n_steps; ++step)
      stepper.step(spot(time += dt));
    stepper.u.copy_to(solution);
  }

  void adapt_mesh()
  {
    Vector<float> indicators(mesh.n_active_cells());
    KellyErrorEstimator<2>::estimate(mapping, dof_handler, QGauss<1>(5), {}, solution, indicators);
    for (const auto &cell : mesh.active_cell_iterators())
      if (cell->is_locally_owned() && indicators[cell->active_cell_index()] > 1e-6)
        cell->set_refine_flag();
      else if (cell->is_locally_owned() && indicators[cell->active_cell_index()] < 1e-8)
        cell->set_coarsen_flag();

    const HostVector old_solution = solution;
    old_solution.update_ghost_values();
    SolutionTransfer<2, HostVector> transfer(dof_handler);
    transfer.prepare_for_coarsening_and_refinement(old_solution);
    mesh.execute_coarsening_and_refinement();
    distribute_dofs();
    transfer.interpolate(solution);
    solution.update_ghost_values();
  }

  double error() const
  {
    Vector<double> errors(mesh.n_active_cells());
    VectorTools::integrate_difference(mapping, dof_handler, solution, spot(time), errors,
                                      QGauss<2>(6), VectorTools::L2_norm);
    return VectorTools::compute_global_error(mesh, errors, VectorTools::L2_norm);
  }

  void write(const std::string &name) const
  {
    DataOut<2> data;
    data.add_data_vector(dof_handler, solution, "u");
    data.build_patches(4);
    data.write_vtu_in_parallel(name, MPI_COMM_WORLD);
  }

private:
  /// The constraints only say which DoFs are fixed. Their values come later.
  void distribute_dofs()
  {
    dof_handler.distribute_dofs(FE_Q<2>(4));
    const IndexSet relevant_dofs = DoFTools::extract_locally_relevant_dofs(dof_handler);
    solution.reinit(dof_handler.locally_owned_dofs(), relevant_dofs, MPI_COMM_WORLD);
    constraints.clear();
#if DEAL_II_VERSION_GTE(9, 6, 0)
    constraints.reinit(dof_handler.locally_owned_dofs(), relevant_dofs);
#else
    constraints.reinit(relevant_dofs);
#endif
    DoFTools::make_hanging_node_constraints(dof_handler, constraints);
    DoFTools::make_zero_boundary_constraints(dof_handler, constraints);
    constraints.close();
  }

  parallel::distributed::Triangulation<2> mesh;
  const MappingQ<2> mapping{1};
  DoFHandler<2> dof_handler;
  AffineConstraints<double> constraints;
  HostVector solution;
  double time = 0;
};

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const ConditionalOStream out(std::cout, Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0);

  constexpr double end_time = 0.01;
  constexpr unsigned int n_outputs = 4;
  double last_error = 0;
  for (const unsigned int n_steps : {8, 16, 32}) {
    HeatRun run;
    for (unsigned int output = 1; output <= n_outputs; ++output) {
      if (output > 1)
        run.adapt_mesh();
      run.advance(end_time / n_steps, n_steps / n_outputs);
      run.write("heat-" + std::to_string(output) + ".vtu");
    }
    const double error = run.error();
    out << n_steps << " steps: L2 error " << std::scientific << std::setprecision(3) << error;
    if (last_error > 0)
      out << ", order " << std::fixed << std::setprecision(1) << std::log2(last_error / error);
    out << std::endl;
    last_error = error;
  }
}
