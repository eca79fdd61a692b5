// Spaces on the levels of a DoFHandler, alone and inside deal.II's own multigrid.

#include "emulation/device_under_test.h"
#include "support/compare.h"
#include "support/driver.h"

#include "deal_ii/versions.h"

#include <lobatto/chebyshev.h>

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/distributed/tria.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/solver_cg.h>

#include <deal.II/multigrid/mg_coarse.h>
#include <deal.II/multigrid/mg_matrix.h>
#include <deal.II/multigrid/mg_smoother.h>
#include <deal.II/multigrid/mg_transfer_global_coarsening.h>
#include <deal.II/multigrid/mg_transfer_matrix_free.h>
#include <deal.II/multigrid/multigrid.h>

namespace lobatto::testing::level_spaces
{
using Constraints = dealii::AffineConstraints<double>;
template <typename Number>
using DistributedVector = dealii::LinearAlgebra::distributed::Vector<Number>;

template <int dim>
class Levels
{
  using Mesh = dealii::parallel::distributed::Triangulation<dim>;

public:
  explicit Levels(const Settings &settings)
      : settings(settings), mesh(MPI_COMM_WORLD, Mesh::limit_level_difference_at_vertices,
                                 Mesh::construct_multigrid_hierarchy),
        mapping(settings.integer("mapping degree")), dof_handler(mesh)
  {
    if (settings.is("mesh", "ball"))
      dealii::GridGenerator::hyper_ball(mesh);
    else
      dealii::GridGenerator::hyper_cube(mesh);
    mesh.refine_global(settings.integer("global refinements"));
    if (settings.is("refine", "corner")) {
      if (const auto corner = mesh.begin_active(); corner->is_locally_owned())
        corner->set_refine_flag();
      mesh.execute_coarsening_and_refinement();
    }
    top = mesh.n_global_levels() - 1;
    dof_handler.distribute_dofs(dealii::FE_Q<dim>(settings.integer("degree")));
    check_throws("a DoFHandler without level DoFs", "distribute_mg_dofs",
                 [&] { Space(device, mapping, dof_handler, 0, Constraints()); });
    dof_handler.distribute_mg_dofs();
    boundary.initialize(dof_handler);
    boundary.make_zero_boundary_constraints(dof_handler, {0});
  }

  void check_products() const
  {
    const unsigned int n_whole_levels = settings.integer("global refinements") + 1;
    for (unsigned int level = 0; level < n_whole_levels; ++level) {
      std::vector<double> by_cell(level < mesh.n_levels() ? mesh.n_raw_cells(level) : 0);
      for (const auto &cell : mesh.cell_iterators())
        if (cell->level() == static_cast<int>(level))
          by_cell[cell->index()] = coefficient_of(*cell);
      const Operator<double> A(space_on(level), Laplace(by_cell));
      HostVector x(A.m());
      HostVector y(A.m());
      for (unsigned int i = 0; i < x.size(); ++i)
        x[i] = noise(hash(level, i));
      A.vmult(y, x);
      check_at_most("product on level " + std::to_string(level) + ", with " +
                        std::to_string(A.m()) + " DoFs",
                    relative_error(y, product_by_cells(level, x)), tolerance<double>);
    }
    if (top == n_whole_levels)
      check_throws("a level that ends inside the mesh", "refinement edges", [&] { space_on(top); });
    check_throws("a level above the finest", "no level",
                 [&] { Space(device, mapping, dof_handler, top + 1, Constraints()); });
  }

  /// Levels in float, under CG in double.
  void check_solve() const
  {
    dealii::MGLevelObject<Operator<float>> matrices(0, top);
    for (unsigned int level = 0; level <= top; ++level)
      matrices[level].initialize(space_on(level), Laplace());
    dealii::MGTransferMatrixFree<dim, float> transfer(boundary);
    transfer.build(dof_handler);

    Constraints constraints;
    dealii::DoFTools::make_zero_boundary_constraints(dof_handler, constraints);
    constraints.close();
    const Operator<double> A(Space(device, mapping, dof_handler, constraints), Laplace());
    solve_with(A, dof_handler, matrices, transfer);
  }

  /// deal.II's global coarsening, which has a whole mesh on each level.
  void check_global_coarsening() const
  {
    using LevelVector = DistributedVector<double>;
    const auto meshes =
        dealii::MGTransferGlobalCoarseningTools::create_geometric_coarsening_sequence(mesh);
    dealii::MGLevelObject<dealii::DoFHandler<dim>> dofs(0, top);
    dealii::MGLevelObject<Constraints> constraints(0, top);
    dealii::MGLevelObject<Operator<double>> matrices(0, top);
    dealii::MGLevelObject<dealii::MGTwoLevelTransfer<dim, LevelVector>> transfers(0, top);
    for (unsigned int l = 0; l <= top; ++l) {
      dofs[l].reinit(*meshes[l]);
      dofs[l].distribute_dofs(dof_handler.get_fe());
      internal::reinit_constraints(constraints[l], dofs[l].locally_owned_dofs(),
                                   dealii::DoFTools::extract_locally_relevant_dofs(dofs[l]));
      dealii::DoFTools::make_hanging_node_constraints(dofs[l], constraints[l]);
      dealii::DoFTools::make_zero_boundary_constraints(dofs[l], constraints[l]);
      constraints[l].close();
      matrices[l].initialize(Space(device, mapping, dofs[l], constraints[l]), Laplace());
      if (l > 0)
        transfers[l].reinit(dofs[l], dofs[l - 1], constraints[l], constraints[l - 1]);
    }
    const LOBATTO_COARSENING_TRANSFER(dim, LevelVector)
        transfer(transfers, [&](const unsigned int l, LevelVector &vector) {
          matrices[l].initialize_dof_vector(vector);
        });
    solve_with(matrices[top], dofs[top], matrices, transfer);
  }

private:
  template <typename Number, typename Transfer>
  void solve_with(const Operator<double> &A, const dealii::DoFHandler<dim> &dofs,
                  const dealii::MGLevelObject<Operator<Number>> &matrices,
                  const Transfer &transfer) const
  {
    using LevelVector = DistributedVector<Number>;
    dealii::MGLevelObject<ChebyshevData> options(0, top);
    options[0].degree = 40;
    dealii::MGSmootherPrecondition<Operator<Number>, Chebyshev<Number>, LevelVector> smoother;
    smoother.initialize(matrices, options);
    dealii::MGCoarseGridApplySmoother<LevelVector> coarse_solver(smoother);
    const dealii::mg::Matrix<LevelVector> level_matrices(matrices);
    dealii::Multigrid<LevelVector> cycle(level_matrices, coarse_solver, transfer, smoother,
                                         smoother);
    const dealii::PreconditionMG<dim, LevelVector, Transfer> M(dofs, cycle, transfer);

    DistributedVector<double> x;
    DistributedVector<double> b;
    A.initialize_dof_vector(x);
    A.initialize_dof_vector(b);
    A.compute_right_hand_side({1.}).copy_to(b);
    dealii::SolverControl control(100, 1e-9 * b.l2_norm());
    dealii::SolverCG<DistributedVector<double>>(control).solve(A, x, b, M);
    check_at_most("at most " + settings.text("max iterations") + " iterations", control.last_step(),
                  settings.number("max iterations"));
    out() << "  integral " << x * b << std::endl;
  }

  static double coefficient_of(const dealii::CellAccessor<dim> &cell)
  {
    return 2 + noise(hash(0, cell.id().to_string()));
  }

  Space space_on(const unsigned int level) const
  {
    Constraints constraints;
    constraints.add_lines(boundary.get_boundary_indices(level));
    constraints.close();
    return {device, mapping, dof_handler, level, constraints};
  }

  HostVector product_by_cells(const unsigned int level, const HostVector &x) const
  {
    const auto &element = dof_handler.get_fe();
    dealii::FEValues<dim> values(mapping, element, dealii::QGauss<dim>(element.degree + 1),
                                 dealii::update_gradients | dealii::update_JxW_values);
    std::vector<dealii::types::global_dof_index> dofs(element.n_dofs_per_cell());
    const auto is_free = [&](const auto dof) { return !boundary.is_boundary_index(level, dof); };
    HostVector y(x.size());
    for (const auto &cell : dof_handler.mg_cell_iterators()) {
      if (cell->level() != static_cast<int>(level) || !cell->is_locally_owned_on_level())
        continue;
      values.reinit(cell);
      cell->get_mg_dof_indices(dofs);
      for (const unsigned int q : values.quadrature_point_indices()) {
        dealii::Tensor<1, dim> gradient;
        for (const unsigned int i : values.dof_indices())
          if (is_free(dofs[i]))
            gradient += x[dofs[i]] * values.shape_grad(i, q);
        gradient *= coefficient_of(*cell) * values.JxW(q);
        for (const unsigned int i : values.dof_indices())
          if (is_free(dofs[i]))
            y[dofs[i]] += gradient * values.shape_grad(i, q);
      }
    }
    for (const auto dof : dof_handler.locally_owned_mg_dofs(level))
      if (!is_free(dof))
        y[dof] = x[dof];
    sum_over_ranks(y, MPI_COMM_WORLD);
    return y;
  }

  const Settings &settings;
  Device device = device_under_test();
  Mesh mesh;
  dealii::MappingQ<dim> mapping;
  dealii::DoFHandler<dim> dof_handler;
  dealii::MGConstrainedDoFs boundary;
  unsigned int top = 0;
};

template <int dim>
void run_in(const Settings &settings)
{
  const Levels<dim> levels(settings);
  levels.check_products();
  if (settings.is("refine", "none"))
    levels.check_solve();
  else
    levels.check_global_coarsening();
}

void run_case(const Settings &settings)
{
  (settings.integer("dimension") == 2 ? run_in<2> : run_in<3>)(settings);
}

const Driver driver("level_spaces", run_case);
} // namespace lobatto::testing::level_spaces
