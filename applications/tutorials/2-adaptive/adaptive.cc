// Tutorial 2: -div(a ∇u) = f on an L-shaped domain, with adaptive refinement on any number of
// ranks.

#include <lobatto/lobatto.h>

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
#include <deal.II/numerics/vector_tools_boundary.h>
#include <deal.II/numerics/vector_tools_integrate_difference.h>

#include <iomanip>
#include <iostream>

using namespace dealii;
using HostVector = LinearAlgebra::distributed::Vector<double>;
using Formula = ScalarFunctionFromFunctionObject<2>;

// Harmonic, with an infinite gradient at the re-entrant corner.
double exact_solution(const Point<2> &p)
{
  const double angle = std::atan2(p[0] - p[1], -p[0] - p[1]);
  return std::cbrt(p.square()) * std::cos(2 * angle / 3);
}

HostVector solve(const Mapping<2> &mapping, const DoFHandler<2> &dof_handler)
{
  const Formula coefficient([](const Point<2> &p) { return 1 + p.square(); });
  const Formula source([](const Point<2> &p) { return -4 * exact_solution(p) / 3; });

  const IndexSet relevant_dofs = DoFTools::extract_locally_relevant_dofs(dof_handler);
#if DEAL_II_VERSION_GTE(9, 6, 0)
  AffineConstraints<double> constraints(dof_handler.locally_owned_dofs(), relevant_dofs);
#else
  AffineConstraints<double> constraints(relevant_dofs);
#endif
  DoFTools::make_hanging_node_constraints(dof_handler, constraints);
  VectorTools::interpolate_boundary_values(mapping, dof_handler, 0, Formula(exact_solution),
                                           constraints);
  constraints.close();

  // A space belongs to one mesh, so these three are built anew in each cycle.
  const lobatto::Space space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping, dof_handler,
                             constraints);
  const lobatto::Operator<double> A(space, lobatto::Laplace(coefficient));
  const lobatto::Multigrid<double> M(A);

  // This also moves the boundary values to the right-hand side.
  const lobatto::Vector<double> b = A.compute_right_hand_side({source});
  lobatto::Vector<double> x(space);
  SolverControl control(20, 1e-10 * b.l2_norm());
  lobatto::SolverCG<double>(control).solve(A, x, b, M);

  HostVector solution(dof_handler.locally_owned_dofs(), relevant_dofs, MPI_COMM_WORLD);
  x.copy_to(solution);
  constraints.distribute(solution);
  solution.update_ghost_values();
  return solution;
}

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const ConditionalOStream out(std::cout, Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0);

  parallel::distributed::Triangulation<2> mesh(MPI_COMM_WORLD);
  GridGenerator::hyper_L(mesh);
  mesh.refine_global(3);
  const MappingQ<2> mapping(1);
  DoFHandler<2> dof_handler(mesh);
  HostVector solution;

  for (unsigned int cycle = 1; cycle <= 6; ++cycle) {
    if (cycle > 1) {
      Vector<float> indicators(mesh.n_active_cells());
      KellyErrorEstimator<2>::estimate(mapping, dof_handler, QGauss<1>(3), {}, solution,
                                       indicators);
      // A threshold treats mirrored cells alike, whatever their last bits.
      for (const auto &cell : mesh.active_cell_iterators())
        if (cell->is_locally_owned() && indicators[cell->active_cell_index()] > 1e-5)
          cell->set_refine_flag();
      mesh.execute_coarsening_and_refinement();
    }
    dof_handler.distribute_dofs(FE_Q<2>(2));
    solve(mapping, dof_handler).swap(solution);

    Vector<double> errors(mesh.n_active_cells());
    VectorTools::integrate_difference(mapping, dof_handler, solution, Formula(exact_solution),
                                      errors, QGauss<2>(4), VectorTools::L2_norm);
    out << "cycle " << cycle << ": " << dof_handler.n_dofs() << " DoFs, L2 error "
        << std::scientific << std::setprecision(3)
        << VectorTools::compute_global_error(mesh, errors, VectorTools::L2_norm) << std::endl;
  }

  DataOut<2> data;
  data.add_data_vector(dof_handler, solution, "u");
  data.build_patches();
  data.write_vtu_in_parallel("adaptive.vtu", MPI_COMM_WORLD);
}
