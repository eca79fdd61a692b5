// Tutorial 11: -div(a ∇u) = 0 by the interior penalty method, on an adaptive mesh. Four quadrants
// of two materials meet at the origin.

#include <lobatto/lobatto.h>

#include <deal.II/base/conditional_ostream.h>
#include <deal.II/base/quadrature_lib.h>

#include <deal.II/distributed/shared_tria.h>

#include <deal.II/fe/fe_dgq.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/affine_constraints.h>

#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/error_estimator.h>
#include <deal.II/numerics/vector_tools_integrate_difference.h>

#include <iomanip>
#include <iostream>

using namespace dealii;
using Formula = ScalarFunctionFromFunctionObject<2>;

constexpr double contrast = 5;

double conductivity(const Point<2> &p)
{
  return p[0] * p[1] > 0 ? contrast : 1;
}

/// r^γ times a wave in each quadrant, such that u and a ∂u/∂n are continuous. γ is about 0.54.
double exact_solution(const Point<2> &p)
{
  const double gamma = 4 / numbers::PI * std::atan(1 / std::sqrt(contrast));
  const double along = p[0] + p[1], across = p[1] - p[0];
  const double wave =
      p[0] * p[1] > 0 ? std::copysign(std::cos(gamma * std::atan(across / along)), along)
                      : std::sqrt(contrast) * std::sin(gamma * std::atan2(along, std::abs(across)));
  return std::pow(p.norm(), gamma) * wave;
}

void solve(const Mapping<2> &mapping, const DoFHandler<2> &dof_handler, Vector<double> &solution)
{
  std::vector<double> by_cell;
  for (const auto &cell : dof_handler.active_cell_iterators())
    by_cell.push_back(conductivity(cell->center()));

  // Hanging faces and the boundary are terms of the physics, so there are no constraints.
  AffineConstraints<double> none;
  none.close();
  const lobatto::Space space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping, dof_handler,
                             none);
  const lobatto::Operator<double> A(space, lobatto::Laplace(by_cell).with_dirichlet(0));
  const lobatto::Multigrid<double> M(A);

  const lobatto::Vector<double> b = A.compute_right_hand_side({0., {{0, Formula(exact_solution)}}});
  lobatto::Vector<double> x(space);
  SolverControl control(20, 1e-10 * b.l2_norm());
  lobatto::SolverCG<double>(control).solve(A, x, b, M);
  solution.reinit(dof_handler.n_dofs());
  x.copy_to(solution);
}

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const ConditionalOStream out(std::cout, Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0);

  parallel::shared::Triangulation<2> mesh(MPI_COMM_WORLD);
  GridGenerator::hyper_cube(mesh, -1, 1);
  mesh.refine_global(3);
  const MappingQ<2> mapping(1);
  DoFHandler<2> dof_handler(mesh);
  Vector<double> solution;

  for (unsigned int cycle = 1; cycle <= 6; ++cycle) {
    if (cycle > 1) {
      // By the jumps of the flux, which are those of the gradient of a u.
      Vector<float> indicators(mesh.n_active_cells());
      Vector<double> scaled(solution.size()), local(dof_handler.get_fe().n_dofs_per_cell());
      for (const auto &cell : dof_handler.active_cell_iterators()) {
        cell->get_dof_values(solution, local);
        cell->set_dof_values(local *= conductivity(cell->center()), scaled);
      }
      KellyErrorEstimator<2>::estimate(mapping, dof_handler, QGauss<1>(4), {}, scaled, indicators,
                                       {}, nullptr, 1, mesh.locally_owned_subdomain());
      Utilities::MPI::sum(indicators, MPI_COMM_WORLD, indicators);
      for (const auto &cell : mesh.active_cell_iterators())
        if (indicators[cell->active_cell_index()] > 1e-3)
          cell->set_refine_flag();
      mesh.execute_coarsening_and_refinement();
    }
    dof_handler.distribute_dofs(FE_DGQ<2>(3));
    solve(mapping, dof_handler, solution);

    Vector<double> errors(mesh.n_active_cells());
    VectorTools::integrate_difference(mapping, dof_handler, solution, Formula(exact_solution),
                                      errors, QGauss<2>(5), VectorTools::L2_norm);
    out << "cycle " << cycle << ": " << dof_handler.n_dofs() << " DoFs, L2 error "
        << std::scientific << std::setprecision(3)
        << VectorTools::compute_global_error(mesh, errors, VectorTools::L2_norm) << std::endl;
  }

  DataOut<2> data;
  data.add_data_vector(dof_handler, solution, "u");
  data.build_patches(3);
  data.write_vtu_in_parallel("penalty.vtu", MPI_COMM_WORLD);
}
