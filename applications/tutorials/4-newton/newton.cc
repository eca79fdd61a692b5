// Tutorial 4: -div((1 + |∇u|²) ∇u) = 4 on the unit disc with u = 0 on its boundary, by Newton's
// method. The physics is in stiffening.h, and the method in stiffening_solver.h.

#include "stiffening_solver.h"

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

#include <iomanip>
#include <iostream>

using namespace dealii;

double exact_solution(const Point<2> &p)
{
  // The slope s at the radius r solves s + s³ = 2 r.
  const double root = std::sqrt(p.square() + 1. / 27);
  const double s = std::cbrt(root + p.norm()) - std::cbrt(root - p.norm());
  return (5 - 2 * std::pow(s, 2) - 3 * std::pow(s, 4)) / 8;
}

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const ConditionalOStream out(std::cout, Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0);

  // The middle of the disc is finer, so the mesh has hanging nodes.
  parallel::shared::Triangulation<2> mesh(MPI_COMM_WORLD);
  GridGenerator::hyper_ball(mesh);
  mesh.refine_global(2);
  for (const auto &cell : mesh.active_cell_iterators())
    if (cell->center().norm() < 0.5)
      cell->set_refine_flag();
  mesh.execute_coarsening_and_refinement();
  const MappingQ<2> mapping(2);
  DoFHandler<2> dof_handler(mesh);
  Vector<double> solution;

  double last_error = 0;
  for (unsigned int cycle = 0; cycle < 3; ++cycle) {
    mesh.refine_global();
    dof_handler.distribute_dofs(FE_Q<2>(2));
    AffineConstraints<double> constraints;
    DoFTools::make_hanging_node_constraints(dof_handler, constraints);
    DoFTools::make_zero_boundary_constraints(dof_handler, constraints);
    constraints.close();

    StiffeningSolver newton(lobatto::Space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping,
                                           dof_handler, constraints));
    unsigned int n_steps = 0;
    while (newton.step())
      if (++n_steps > 20)
        throw lobatto::Error("Newton's method did not converge.");
    solution.reinit(dof_handler.n_dofs());
    newton.u.copy_to(solution);

    Vector<double> errors(mesh.n_active_cells());
    VectorTools::integrate_difference(mapping, dof_handler, solution,
                                      ScalarFunctionFromFunctionObject<2>(exact_solution), errors,
                                      QGauss<2>(4), VectorTools::L2_norm);
    const double error = VectorTools::compute_global_error(mesh, errors, VectorTools::L2_norm);
    out << dof_handler.n_dofs() << " DoFs: " << n_steps << " Newton steps, L2 error "
        << std::scientific << std::setprecision(3) << error;
    if (cycle > 0)
      out << ", order " << std::fixed << std::setprecision(1) << std::log2(last_error / error);
    out << std::endl;
    last_error = error;
  }

  DataOut<2> data;
  data.add_data_vector(dof_handler, solution, "u");
  data.build_patches();
  data.write_vtu_in_parallel("newton.vtu", MPI_COMM_WORLD);
}
