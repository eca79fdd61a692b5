// Tutorial 8: a square of rubber is stretched and bent far, in four load steps. The material is in
// neo_hooke.h, and a load step in load_stepper.h.

#include "load_stepper.h"

#include <deal.II/base/conditional_ostream.h>
#include <deal.II/base/quadrature_lib.h>

#include <deal.II/distributed/shared_tria.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/affine_constraints.h>

#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/vector_tools_integrate_difference.h>

#include <iomanip>
#include <iostream>

using namespace dealii;

/// The exact solution, whose boundary values the body is given.
class Bending : public Function<2>
{
public:
  explicit Bending(const double time) : Function<2>(2, time) {}

  double value(const Point<2> &p, const unsigned int component) const override
  {
    return get_time() * (component == 0 ? 0.1 : 0.3) * std::sin(numbers::PI * p[0]);
  }
};

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const ConditionalOStream out(std::cout, Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0);

  parallel::shared::Triangulation<2> mesh(MPI_COMM_WORLD);
  GridGenerator::subdivided_hyper_cube(mesh, 3);
  mesh.begin_active()->set_refine_flag();
  mesh.execute_coarsening_and_refinement();
  const MappingQ<2> mapping(1);
  DoFHandler<2> dof_handler(mesh);
  Vector<double> solution;

  double last_error = 0;
  for (unsigned int cycle = 0; cycle < 3; ++cycle) {
    mesh.refine_global();
    dof_handler.distribute_dofs(FESystem<2>(FE_Q<2>(2), 2));
    AffineConstraints<double> constraints;
    DoFTools::make_hanging_node_constraints(dof_handler, constraints);
    DoFTools::make_zero_boundary_constraints(dof_handler, constraints);
    constraints.close();

    const lobatto::Space space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping, dof_handler,
                               constraints);
    const lobatto::DirichletBoundary edges(space, mapping, dof_handler, {0});
    LoadStepper stepper(space);
    unsigned int n_steps = 0;
    for (const double time : {0.25, 0.5, 0.75, 1.}) {
      edges.set_values(Bending(time));
      n_steps += stepper.advance_to(time);
    }
    solution.reinit(dof_handler.n_dofs());
    stepper.u.copy_to(solution);

    Vector<double> errors(mesh.n_active_cells());
    VectorTools::integrate_difference(mapping, dof_handler, solution, Bending(1), errors,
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
  data.add_data_vector(dof_handler, solution, std::vector<std::string>(2, "u"),
                       std::vector(2, DataComponentInterpretation::component_is_part_of_vector));
  data.build_patches(2);
  data.write_vtu_in_parallel("finite_strain.vtu", MPI_COMM_WORLD);
}
