// All of an adaptive program, deal.II's part included: once with Lobatto, and once with an
// assembled matrix and Trilinos's AMG.

#include "benchmarks.h"
#include "problem.h"

#include <lobatto/multigrid.h>
#include <lobatto/solver_cg.h>

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/distributed/grid_refinement.h>
#include <deal.II/distributed/tria.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/affine_constraints.h>
#include <deal.II/lac/solver_cg.h>
#include <deal.II/lac/trilinos_precondition.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>
#include <deal.II/lac/trilinos_sparsity_pattern.h>
#include <deal.II/lac/trilinos_vector.h>

#include <deal.II/numerics/error_estimator.h>

#include "deal_ii/versions.h"

namespace bench
{
using namespace dealii;

namespace
{
/// Off all planes of symmetry, so that no two cells tie for refinement.
class Peak : public Function<3>
{
public:
  double value(const Point<3> &p, unsigned int /*component*/) const override
  {
    return 1 / (1e-3 + p.distance_square({0.31, 0.43, 0.57}));
  }
};

class AdaptiveLoop
{
public:
  static constexpr int n_cycles = 6;

  AdaptiveLoop(const Run &run, const unsigned int degree, const double final_size,
               const bool assembled)
      : mesh(MPI_COMM_WORLD), element(degree), mapping(1), dof_handler(mesh)
  {
    // Each cycle doubles the cells.
    const double first_size = final_size / std::pow(2, n_cycles - 1);
    const double n_refinements = std::log2(std::cbrt(first_size) / degree);
    GridGenerator::hyper_cube(mesh);
    mesh.refine_global(static_cast<unsigned int>(std::max(1., std::round(n_refinements))));
    for (int cycle = 0; cycle < n_cycles; ++cycle) {
      if (cycle > 0)
        refine();
      distribute();
      solver_seconds +=
          run.stopwatch.once([&] { assembled ? solve_assembled() : solve_with(run.device); });
      constraints.distribute(solution);
      solution.update_ghost_values();
    }
    n_dofs = dof_handler.n_dofs();
  }

  std::size_t n_dofs = 0;
  /// Set-up or assembly, and the solve.
  double solver_seconds = 0;
  // Of the last cycle.
  unsigned int n_iterations = 0;
  double energy = 0;

private:
  static constexpr double tolerance = 1e-9;

  void distribute()
  {
    dof_handler.distribute_dofs(element);
    relevant = DoFTools::extract_locally_relevant_dofs(dof_handler);
    lobatto::internal::reinit_constraints(constraints, dof_handler.locally_owned_dofs(), relevant);
    DoFTools::make_hanging_node_constraints(dof_handler, constraints);
    DoFTools::make_zero_boundary_constraints(dof_handler, constraints);
    constraints.close();
    solution.reinit(dof_handler.locally_owned_dofs(), relevant, MPI_COMM_WORLD);
  }

  void solve_with(const lobatto::Device &device)
  {
    const lobatto::Space space(device, mapping, dof_handler, constraints);
    const lobatto::Operator<double> A(space, lobatto::Laplace());
    const lobatto::Multigrid<double> M(A);
    const lobatto::Vector<double> b = A.compute_right_hand_side({source});
    lobatto::Vector<double> x(space);
    SolverControl control(1000, tolerance * b.l2_norm(), false, false);
    lobatto::SolverCG<double>(control).solve(A, x, b, M);
    x.copy_to(solution);
    n_iterations = control.last_step();
    energy = x * b;
  }

  void assemble(TrilinosWrappers::SparseMatrix &A, TrilinosWrappers::MPI::Vector &b) const
  {
    const IndexSet &owned = dof_handler.locally_owned_dofs();
    TrilinosWrappers::SparsityPattern pattern(owned, owned, relevant, MPI_COMM_WORLD);
    DoFTools::make_sparsity_pattern(dof_handler, pattern, constraints, false,
                                    mesh.locally_owned_subdomain());
    pattern.compress();
    A.reinit(pattern);

    // All cells are cubes, so a user would integrate one, and scale its matrix.
    const QGauss<3> quadrature(element.degree + 1);
    FEValues<3> shapes(mapping, element, quadrature,
                       update_values | update_quadrature_points | update_JxW_values);
    const unsigned int n = element.n_dofs_per_cell();
    FullMatrix<double> unit_matrix(n, n), matrix(n, n);
    for (unsigned int q = 0; q < quadrature.size(); ++q) {
      std::vector<Tensor<1, 3>> gradients;
      for (unsigned int i = 0; i < n; ++i)
        gradients.push_back(element.shape_grad(i, quadrature.point(q)));
      for (unsigned int k = 0; k < n * n; ++k)
        unit_matrix(k / n, k % n) += gradients[k / n] * gradients[k % n] * quadrature.weight(q);
    }
    std::vector<types::global_dof_index> indices(n);
    for (const auto &cell : dof_handler.active_cell_iterators()) {
      if (!cell->is_locally_owned())
        continue;
      shapes.reinit(cell);
      Vector<double> load(n);
      for (unsigned int q = 0; q < quadrature.size(); ++q) {
        const double weighted = source.value(shapes.quadrature_point(q), 0) * shapes.JxW(q);
        for (unsigned int i = 0; i < n; ++i)
          load[i] += weighted * shapes.shape_value(i, q);
      }
      matrix.equ(cell->extent_in_direction(0), unit_matrix);
      cell->get_dof_indices(indices);
      constraints.distribute_local_to_global(matrix, load, indices, A, b);
    }
    A.compress(VectorOperation::add);
    b.compress(VectorOperation::add);
  }

  void solve_assembled()
  {
    TrilinosWrappers::SparseMatrix A;
    TrilinosWrappers::MPI::Vector b(dof_handler.locally_owned_dofs(), MPI_COMM_WORLD), x(b);
    assemble(A, b);
    TrilinosWrappers::PreconditionAMG::AdditionalData settings;
    settings.higher_order_elements = element.degree > 1;
    TrilinosWrappers::PreconditionAMG M;
    M.initialize(A, settings);
    SolverControl control(1000, tolerance * b.l2_norm(), false, false);
    SolverCG<TrilinosWrappers::MPI::Vector>(control).solve(A, x, b, M);
    std::copy(x.begin(), x.end(), solution.begin());
    n_iterations = control.last_step();
    energy = x * b;
  }

  void refine()
  {
    Vector<float> indicators(mesh.n_active_cells());
    KellyErrorEstimator<3>::estimate(mapping, dof_handler, QGauss<2>(element.degree + 1), {},
                                     solution, indicators);
    parallel::distributed::GridRefinement::refine_and_coarsen_fixed_number(mesh, indicators, 1. / 7,
                                                                           0);
    mesh.execute_coarsening_and_refinement();
  }

  parallel::distributed::Triangulation<3> mesh;
  FE_Q<3> element;
  MappingQ<3> mapping;
  DoFHandler<3> dof_handler;
  IndexSet relevant;
  AffineConstraints<double> constraints;
  Peak source;
  HostVector solution;
};
} // namespace

void time_adaptive_loop(const Run &run, const unsigned int degree, const double final_size)
{
  std::array<double, 2> energies{};
  for (const bool assembled : {false, true}) {
    std::optional<AdaptiveLoop> loop;
    const double seconds =
        run.stopwatch.once([&] { loop.emplace(run, degree, final_size, assembled); });
    energies.at(assembled ? 1 : 0) = loop->energy;
    Row row = run.row(assembled ? "adaptive-amg" : "adaptive")
                  .count("degree", degree)
                  .count("DoFs", loop->n_dofs)
                  .count("iterations", loop->n_iterations)
                  .number("total_s", seconds)
                  .number("solver_s", loop->solver_seconds);
    // The two may refine a cell or two differently.
    run.report.add(assembled ? row.check(std::abs(energies[0] / energies[1] - 1), 1e-4) : row);
  }
}
} // namespace bench
