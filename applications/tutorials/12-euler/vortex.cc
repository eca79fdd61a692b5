// Tutorial 12: a vortex drifts through a gas, on a periodic mesh with hanging faces. The equations
// are in euler.h, and the time step in runge_kutta.h. The argument is the degree, by default 3.

#include "euler.h"
#include "runge_kutta.h"

#include <deal.II/base/conditional_ostream.h>
#include <deal.II/base/quadrature_lib.h>

#include <deal.II/distributed/shared_tria.h>

#include <deal.II/fe/fe_dgq.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_tools.h>

#include <deal.II/lac/affine_constraints.h>

#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/vector_tools_integrate_difference.h>

#include <iomanip>
#include <iostream>

using namespace dealii;

constexpr double width = 16;

/// The exact solution. Its centre starts on the periodic faces, and moves with the wind (1, 0.5).
struct IsentropicVortex : Function<2>
{
  explicit IsentropicVortex(const double time) : Function<2>(4, time) {}

  double value(const Point<2> &p, const unsigned int component) const override
  {
    const double x = std::remainder(p[0] - get_time(), width);
    const double y = std::remainder(p[1] - get_time() / 2 - width / 2, width);
    const double swirl = 0.8 * std::exp((1 - x * x - y * y) / 2);
    const double temperature = 1 - swirl * swirl / 7, density = std::pow(temperature, 2.5);
    const Point<2> velocity(1 - swirl * y, 0.5 + swirl * x);
    const std::array<double, 4> specific = {
        {1, velocity[0], velocity[1], temperature / 0.4 + velocity.square() / 2}};
    return density * specific.at(component);
  }
};

void make_mesh(Triangulation<2> &mesh)
{
  GridGenerator::hyper_cube(mesh, 0, width, true);
  std::vector<GridTools::PeriodicFacePair<Triangulation<2>::cell_iterator>> pairs;
  for (const unsigned int axis : {0, 1})
    GridTools::collect_periodic_faces(mesh, 2 * axis, 2 * axis + 1, axis, pairs);
  mesh.add_periodicity(pairs);
  mesh.refine_global(3);
  for (const auto &cell : mesh.active_cell_iterators())
    if (cell->center().distance({1, 9}) < 2.5)
      cell->set_refine_flag();
  mesh.execute_coarsening_and_refinement();
}

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const ConditionalOStream out(std::cout, Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0);
  const unsigned int degree = argc > 1 ? Utilities::string_to_int(argv[1]) : 3;

  parallel::shared::Triangulation<2> mesh(MPI_COMM_WORLD);
  make_mesh(mesh);
  const MappingQ<2> mapping(1);
  DoFHandler<2> dof_handler(mesh);
  AffineConstraints<double> none;
  none.close();
  Vector<double> solution;

  // The steps shrink with the cells, as stability demands.
  constexpr double end_time = 0.5;
  double last_error = 0;
  for (const unsigned int n_steps : {50, 100, 200}) {
    mesh.refine_global();
    dof_handler.distribute_dofs(FESystem<2>(FE_DGQ<2>(degree), 4));
    const lobatto::Space space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping, dof_handler,
                               none);
    RungeKutta method(space, lobatto::Physics::custom<EulerCells>().with_faces<EulerFaces>(),
                      IsentropicVortex(0));
    lobatto::Vector<double> change = method.solution();
    for (unsigned int step = 0; step < n_steps; ++step)
      method.step(end_time / n_steps);
    solution.reinit(dof_handler.n_dofs());
    method.solution().copy_to(solution);

    Vector<double> errors(mesh.n_active_cells());
    VectorTools::integrate_difference(mapping, dof_handler, solution, IsentropicVortex(end_time),
                                      errors, QGauss<2>(degree + 2), VectorTools::L2_norm);
    const double error = VectorTools::compute_global_error(mesh, errors, VectorTools::L2_norm);
    out << dof_handler.n_dofs() << " DoFs: L2 error " << std::scientific << std::setprecision(3)
        << error;
    if (last_error > 0)
      out << ", order " << std::fixed << std::setprecision(1) << std::log2(last_error / error);
    last_error = error;

    // The product with the load of a constant 1 in one component is that component's integral.
    change -= method.solution();
    const lobatto::Operator<double> mass(space, lobatto::Mass());
    for (const auto &[name, component] : {std::pair("mass", 0), {"energy", 3}}) {
      const auto weights = mass.compute_load({ComponentSelectFunction<2>(component, 4)});
      const bool is_kept = std::abs(weights * change) < 1e-14 * (weights * method.solution());
      out << "; " << name << (is_kept ? " kept" : " lost");
    }
    out << std::endl;
  }

  DataOut<2> data;
  data.add_data_vector(dof_handler, solution, {"density", "momentum_x", "momentum_y", "energy"});
  data.build_patches(degree);
  data.write_vtu_in_parallel("vortex.vtu", MPI_COMM_WORLD);
}
