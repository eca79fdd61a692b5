// Tutorial 9: Stokes flow along a fault, in which the viscosity is 500 times lower than around it.

#include <lobatto/lobatto.h>

#include <deal.II/base/conditional_ostream.h>
#include <deal.II/base/quadrature_lib.h>

#include <deal.II/distributed/tria.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/la_parallel_vector.h>

#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/error_estimator.h>
#include <deal.II/numerics/vector_tools_boundary.h>
#include <deal.II/numerics/vector_tools_integrate_difference.h>

#include <iomanip>
#include <iostream>

using namespace dealii;
using HostVector = LinearAlgebra::distributed::Vector<double>;

double viscosity(const Point<2> &p)
{
  return 1 / (1e-3 + 1 / (1 + std::pow(50 * (p[0] - 0.4), 2)));
}

// The two sides slide past each other, with the shear stress 1. Gravity only makes pressure.
const VectorFunctionFromScalarFunctionObject<2>
    sliding([](const Point<2> &p) { return 1e-3 * p[0] + std::atan(50 * (p[0] - 0.4)) / 50; }, 1,
            3);
const VectorFunctionFromScalarFunctionObject<2>
    gravity([](const Point<2> &p) { return -std::exp(-p[1]); }, 1, 3);

const ComponentMask velocity(std::vector{true, true, false});

HostVector solve(const Mapping<2> &mapping, const DoFHandler<2> &dof_handler)
{
  const IndexSet relevant_dofs = DoFTools::extract_locally_relevant_dofs(dof_handler);
#if DEAL_II_VERSION_GTE(9, 6, 0)
  AffineConstraints<double> constraints(dof_handler.locally_owned_dofs(), relevant_dofs);
#else
  AffineConstraints<double> constraints(relevant_dofs);
#endif
  DoFTools::make_hanging_node_constraints(dof_handler, constraints);
  // Nothing fixes the pressure's constant. Multigrid finds that out.
  VectorTools::interpolate_boundary_values(mapping, dof_handler, 0, sliding, constraints, velocity);
  constraints.close();

  // The same five lines as for Poisson, with other physics and another solver.
  const lobatto::Space space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping, dof_handler,
                             constraints);
  const lobatto::Operator<double> A(
      space, lobatto::Stokes(ScalarFunctionFromFunctionObject<2>(viscosity)));
  const lobatto::Multigrid<double> M(A);
  const lobatto::Vector<double> b = A.compute_right_hand_side({gravity});
  lobatto::Vector<double> x(space);
  SolverControl control(60, 1e-11 * b.l2_norm());
  lobatto::SolverFGMRES<double>(control).solve(A, x, b, M);
  if (Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0)
    std::clog << "  " << control.last_step() << " iterations" << std::endl;

  space.distribute(x);
  HostVector solution(dof_handler.locally_owned_dofs(), relevant_dofs, MPI_COMM_WORLD);
  x.copy_to(solution);
  solution.update_ghost_values();
  return solution;
}

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const ConditionalOStream out(std::cout, Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0);

  parallel::distributed::Triangulation<2> mesh(MPI_COMM_WORLD);
  GridGenerator::hyper_cube(mesh);
  mesh.refine_global(4);
  const MappingQ<2> mapping(1);
  DoFHandler<2> dof_handler(mesh);
  HostVector solution;

  for (unsigned int cycle = 1; cycle <= 5; ++cycle) {
    if (cycle > 1) {
      Vector<float> indicators(mesh.n_active_cells());
      KellyErrorEstimator<2>::estimate(mapping, dof_handler, QGauss<1>(3), {}, solution, indicators,
                                       velocity);
      for (const auto &cell : mesh.active_cell_iterators())
        if (cell->is_locally_owned() && indicators[cell->active_cell_index()] > 3e-6)
          cell->set_refine_flag();
      mesh.execute_coarsening_and_refinement();
    }
    dof_handler.distribute_dofs(FESystem<2>(FE_Q<2>(2), 2, FE_Q<2>(1), 1));
    solve(mapping, dof_handler).swap(solution);

    Vector<double> errors(mesh.n_active_cells());
    const ComponentSelectFunction<2> of_velocity({0, 2}, 3);
    VectorTools::integrate_difference(mapping, dof_handler, solution, sliding, errors, QGauss<2>(4),
                                      VectorTools::L2_norm, &of_velocity);
    out << "cycle " << cycle << ": " << dof_handler.n_dofs() << " DoFs, L2 error of u "
        << std::scientific << std::setprecision(2)
        << VectorTools::compute_global_error(mesh, errors, VectorTools::L2_norm) << std::endl;
  }

  DataOut<2> data;
  data.add_data_vector(dof_handler, solution, {"u", "u", "p"},
                       {DataComponentInterpretation::component_is_part_of_vector,
                        DataComponentInterpretation::component_is_part_of_vector,
                        DataComponentInterpretation::component_is_scalar});
  data.build_patches(2);
  data.write_vtu_in_parallel("stokes.vtu", MPI_COMM_WORLD);
}
