// Input that must be refused by name, on all ranks, even if only one of them sees the fault.

#include "emulation/device_under_test.h"
#include "support/broken_physics.h"
#include "support/compare.h"
#include "support/driver.h"
#include "support/physics.h"

#include <lobatto/error.h>
#include <lobatto/gradient.h>
#include <lobatto/multigrid.h>

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/fe/fe_dgq.h>
#include <deal.II/fe/fe_nedelec.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_q_bubbles.h>
#include <deal.II/fe/fe_q_hierarchical.h>
#include <deal.II/fe/fe_q_iso_q1.h>
#include <deal.II/fe/fe_simplex_p.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/mapping_fe.h>

#include <deal.II/grid/grid_generator.h>

namespace lobatto::testing::errors
{
using Constraints = dealii::AffineConstraints<double>;
using Square = Discretization<2>;

Space space_with(const Square &square, const Constraints &constraints)
{
  return {device_under_test(), *square.mapping, square.dof_handler, constraints};
}

Space space_of(const Square &square)
{
  return space_with(square, square.constraints);
}

bool is_last_rank()
{
  using namespace dealii::Utilities::MPI;
  return this_mpi_process(MPI_COMM_WORLD) + 1 == n_mpi_processes(MPI_COMM_WORLD);
}

void check_elements(Square &square)
{
  using namespace dealii;
  Constraints none;
  none.close();
  const auto check_refused = [&](const FiniteElement<2> &fe, const std::string &words) {
    square.dof_handler.distribute_dofs(fe);
    check_throws(fe.get_name(), words, [&] { space_with(square, none); });
  };
  check_refused(FESystem<2>(FE_DGQ<2>(2), 2, FE_DGQ<2>(1), 1), "copies of one FE_DGQ");
  check_refused(FE_Nedelec<2>(0), "FE_Nedelec");
  check_refused(FE_Q_Hierarchical<2>(2), "FE_Q_Hierarchical");
  check_refused(FE_Q_Bubbles<2>(1), "FE_Q_Bubbles");
  check_refused(FE_Q_iso_Q1<2>(2), "FE_Q_iso_Q1");
  check_refused(FESystem<2>(FE_DGQ<2>(1), 1, FE_Q<2>(2), 2), "starts with");
  check_refused(FESystem<2>(FE_Q<2>(2), 2, FE_DGQLegendre<2>(1), 1), "FE_DGQLegendre");
  check_refused(FE_Q<2>(11), "degree");

  square.dof_handler.distribute_dofs(FE_Q<2>(1));
  check_throws("a rule of 17 points", "16", [&] {
    Space(device_under_test(), *square.mapping, square.dof_handler, none, QGauss<1>(17));
  });

  DoFHandler<2> other(*square.mesh);
  check_throws("a DoFHandler without DoFs", "distribute_dofs",
               [&] { Space(device_under_test(), *square.mapping, other, none); });
  other.distribute_dofs(hp::FECollection<2>(FE_Q<2>(1), FE_Q<2>(2)));
  check_throws("a collection of elements", "hp",
               [&] { Space(device_under_test(), *square.mapping, other, none); });

  Triangulation<2> triangles;
  GridGenerator::subdivided_hyper_cube_with_simplices(triangles, 2);
  DoFHandler<2> simplex_dofs(triangles);
  const FE_SimplexP<2> linear(1);
  simplex_dofs.distribute_dofs(linear);
  check_throws("a mesh of triangles", "simpl",
               [&] { Space(device_under_test(), MappingFE<2>(linear), simplex_dofs, none); });
}

/// A DoF of another rank: a vertex of one of this rank's cells, or the interior of a ghost cell.
dealii::types::global_dof_index foreign_dof(const Square &square, const bool on_own_cell)
{
  std::vector<dealii::types::global_dof_index> dofs(square.dof_handler.get_fe().n_dofs_per_cell());
  for (const auto &cell : square.dof_handler.active_cell_iterators())
    if (on_own_cell ? cell->is_locally_owned() : cell->is_ghost()) {
      cell->get_dof_indices(dofs);
      const auto dof = on_own_cell ? dofs.front() : dofs.back();
      if (!square.dof_handler.locally_owned_dofs().is_element(dof))
        return dof;
    }
  return dealii::numbers::invalid_dof_index;
}

void check_open_constraints(Square &square)
{
  Constraints constraints;
  constraints.add_line(0);
  constraints.add_entry(0, 1, 0.5);
  if (!is_last_rank())
    constraints.close();
  check_throws("constraints that are open on one rank", "close",
               [&] { space_with(square, constraints); });
}

void check_constraints_between_ranks(Square &square)
{
  const auto constrain_on_last_rank = [&](const bool on_own_cell) {
    Constraints constraints;
    if (is_last_rank())
      constraints.add_line(foreign_dof(square, on_own_cell));
    constraints.close();
    return space_with(square, constraints);
  };
  check_throws("a line on a shared DoF that its owner lacks", "differ",
               [&] { constrain_on_last_rank(true); });

  const Space space = constrain_on_last_rank(false);
  Vector<double> ones(space);
  Vector<double> product(space);
  ones = 1;
  Operator<double>(space, Mass()).vmult(product, ones);
  check_at_most("a line on a ghost cell's interior is ignored", std::abs(product * ones - 1),
                tolerance<double>);
}

void check_inverted_cell(Square &square)
{
  // The last cell alone has the vertex (1, 1).
  for (const auto &cell : square.mesh->active_cell_iterators())
    if (cell->vertex(3).distance({1, 1}) < 1e-12)
      cell->vertex(3) = cell->vertex(0) - 0.2 * (cell->vertex(3) - cell->vertex(0));
  check_throws("a cell turned inside out", "inverted", [&] { space_of(square); });
}

void check_coefficients(Square &square)
{
  const Space space = space_of(square);
  const auto check_refused = [&](const std::string &input, const std::string &words,
                                 const Physics &physics) {
    check_throws(input, words, [&] { Operator<double>(space, physics); });
  };
  const double nan = std::nan("");
  const dealii::ScalarFunctionFromFunctionObject<2> infinite_in_a_corner(
      [](const dealii::Point<2> &x) { return x.norm() > 1.3 ? HUGE_VAL : 1.; });
  const std::vector<double> on_last_rank(square.mesh->n_active_cells(), is_last_rank() ? nan : 1);
  Vector<double> field(space);
  field = nan;
  using ByMaterial = std::map<dealii::types::material_id, double>;

  check_refused("NaN", "not finite", Laplace(nan));
  check_refused("infinity in one cell", "not finite", Laplace(infinite_in_a_corner));
  check_refused("NaN on one rank", "not finite", Mass(on_last_rank));
  check_refused("a field of NaN", "not finite", Mass(Coefficient::value_of(space, field)));
  check_refused("NaN in a Robin term", "not finite", Laplace().with_robin(1, nan));
  check_refused("an unknown boundary id", "boundary id 9", Laplace().with_robin(9, 1.));
  check_refused("a missing material", "material id 1", Laplace(ByMaterial{{0, 1.}}));
  check_refused("too few cell values", "active cells", Laplace(std::vector<double>(2, 1.)));
  check_refused("scalar elasticity", "components", Elasticity(1., 1.));
  check_refused("too few coefficients", "coefficient", Physics::custom<Advection>({1.}));
  check_throws("1e60 in float", "not finite", [&] { Operator<float>(space, Laplace(1e60)); });

  Operator<double> A(space, Laplace());
  const HostVector diagonal = to_host(A.compute_diagonal());
  check_throws("an update to NaN", "not finite", [&] { A.update(Laplace(on_last_rank)); });
  check_throws("an update to other physics", "point function", [&] { A.update(Mass()); });
  check_at_most("a refused update changes nothing",
                relative_error(to_host(A.compute_diagonal()), diagonal), tolerance<double>);
  check_throws("a source of NaN", "not finite", [&] { A.compute_right_hand_side({on_last_rank}); });
}

void check_vectors(Square &square)
{
  const Space space = space_of(square);
  const Operator<double> A(space, Laplace());
  Vector<double> x(space);
  Vector<double> y(space);
  const Square larger(square.settings.with("degree", 3));
  const Square renumbered(square.settings.with("numbering", "scattered"));
  Vector<double> long_vector(space_of(larger));
  const Vector<double> permuted(space_of(renumbered));
  check_throws("a longer source", "another space", [&] { A.vmult(y, long_vector); });
  check_throws("a longer destination", "another space", [&] { A.vmult(long_vector, x); });
  check_throws("another numbering", "another space", [&] { A.vmult(y, permuted); });
  check_throws("an empty source", "empty", [&] { A.vmult(y, Vector<double>()); });
  check_throws("a product in place", "different vectors", [&] { A.vmult(x, x); });
  check_throws("a short deal.II vector", "another space", [&] { x.copy_from(HostVector(3)); });
  check_throws("an empty operator", "initialize", [&] { Operator<double>().vmult(y, x); });
  check_throws("a product with nonlinear physics", "not linear",
               [&] { Operator<double>(space, Physics::custom<Nonlinear>({1.})).vmult(y, x); });
}

void check_changed_mesh(Square &square, const std::function<void()> &change)
{
  const Space space = space_of(square);
  const Operator<double> A(space, Laplace());
  const Vector<double> x(space);
  Vector<double> y(space);
  change();
  check_throws("a product", "refined or cleared", [&] { A.vmult(y, x); });
  check_throws("a diagonal", "refined or cleared", [&] { A.compute_diagonal(); });
  check_throws("a load", "refined or cleared", [&] { A.compute_right_hand_side({1.}); });
  check_throws("a new operator", "refined or cleared", [&] { Operator<double>(space, Mass()); });
}

void check_refined_mesh(Square &square)
{
  check_changed_mesh(square, [&] { square.mesh->refine_global(); });
}

void adapt(dealii::Triangulation<2> &mesh, const dealii::Point<2> &refined_corner,
           const dealii::Point<2> &coarsened_corner)
{
  for (const auto &cell : mesh.active_cell_iterators())
    if (cell->is_locally_owned() && cell->center().distance(refined_corner) < 0.3)
      cell->set_refine_flag();
    else if (cell->is_locally_owned() && cell->center().distance(coarsened_corner) < 0.3)
      cell->set_coarsen_flag();
  mesh.execute_coarsening_and_refinement();
}

void check_stale_dofs(Square &square)
{
  Constraints none;
  none.close();
  const dealii::Point<2> near(0, 0), far(1, 1), nowhere(9, 9);
  const auto check_refused = [&](const std::string &input, const dealii::Point<2> &refined,
                                 const dealii::Point<2> &coarsened) {
    for (const int degree : {1, 2}) {
      Square other(square.settings.with("degree", degree));
      adapt(*other.mesh, far, nowhere);
      other.dof_handler.distribute_dofs(dealii::FE_Q<2>(degree));
      adapt(*other.mesh, refined, coarsened);
      check_throws("Q" + std::to_string(degree) + " " + input, "distribute_dofs",
                   [&] { space_with(other, none); });
    }
  };
  check_refused("after refining", near, nowhere);
  check_refused("after coarsening", nowhere, far);
  check_refused("with new cells in the places of old ones", near, far);
  square.mesh->refine_global();
  check_throws("a mesh with a new level", "distribute_dofs", [&] { space_with(square, none); });

  dealii::Triangulation<2> mesh(dealii::Triangulation<2>::limit_level_difference_at_vertices);
  dealii::GridGenerator::hyper_cube(mesh);
  dealii::DoFHandler<2> dofs(mesh);
  dofs.distribute_dofs(dealii::FE_Q<2>(2));
  dofs.distribute_mg_dofs();
  mesh.refine_global();
  dofs.distribute_dofs(dealii::FE_Q<2>(2));
  check_throws("a new level's own space", "distribute_mg_dofs",
               [&] { Space(device_under_test(), *square.mapping, dofs, 1, none); });
}

template <typename Handle>
Handle moved_from(Handle handle)
{
  const Handle taken = std::move(handle);
  return handle; // NOLINT(bugprone-use-after-move)
}

void check_moved_handles(Square &square)
{
  const Space space = space_of(square), no_space = moved_from(space);
  const Operator<double> A(space, Laplace());
  const Vector<double> x(space);
  Vector<double> y(space);
  PointValues<double> at_points;
  const auto check_refused = [](const std::string &input, const std::function<void()> &use) {
    check_throws(input, "moved from", use);
  };
  check_refused("a space's size", [&] { no_space.n_dofs(); });
  check_refused("its count of cells", [&] { no_space.cell_counts(); });
  check_refused("a vector on it", [&] { y.reinit(no_space); });
  check_refused("an operator on it", [&] { Operator<double>(no_space, Laplace()); });
  check_refused("an array at its points", [&] { PointValues<double>(no_space, 1); });
  check_refused("a gradient", [&] { moved_from(Gradient<double>(space)).vmult(at_points, x); });
  check_refused("a coefficient",
                [&] { Operator<double>(space, Mass(moved_from(Coefficient(1.)))); });
  check_refused("a source", [&] { A.compute_right_hand_side({moved_from(Coefficient(1.))}); });
  check_refused("a device", [&] { moved_from(Device::cpu()).name(); });
  check_refused("a space on it", [&] {
    Space(moved_from(Device::cpu()), *square.mapping, square.dof_handler, square.constraints);
  });
  Multigrid<double> no_cycle = moved_from(Multigrid<double>(A));
  check_refused("a cycle", [&] { no_cycle.vmult(y, x); });
  check_refused("its update", [&] { no_cycle.update(); });
  check_refused("its summary", [&] { no_cycle.summary(); });
  check_throws("an operator", "empty", [&] { moved_from(A).vmult(y, x); });
  check_throws("a smoother", "empty", [&] { moved_from(Chebyshev<double>(A)).vmult(y, x); });
  check_throws("physics", "moved from", [&] { Operator<double>(space, moved_from(Laplace())); });
}

void check_foreign_fields(Square &square)
{
  const Space space = space_of(square);
  const auto total_mass_from = [&](const Square &source) {
    const Space other = space_of(source);
    Vector<double> field(other);
    field = 2;
    const Operator<double> A(space, Mass(Coefficient::value_of(other, field)));
    Vector<double> ones(space), sums(space);
    ones = 1;
    A.evaluate_residual(sums, ones);
    return sums * ones;
  };
  for (const auto &[parameter, value] :
       {std::pair("size", "2"), {"offset", "1"}, {"distortion", "0.1"}})
    check_throws(
        std::string("another ") + parameter, "another mesh",
        [&, other = square.settings.with(parameter, value)] { total_mass_from(Square(other)); });
  check_at_most("a copy of the mesh will do",
                std::abs(total_mass_from(Square(square.settings)) - total_mass_from(square)),
                1e-14);
}

void check_cleared_mesh(Square &square)
{
  check_changed_mesh(square, [&] {
    square.dof_handler.clear();
    square.mesh->clear();
  });
}

void check_compile_error(Square &square)
{
  const Space space(any_gpu(), *square.mapping, square.dof_handler, square.constraints);
  std::string message;
  try {
    Vector<double> y(space);
    Operator<double>(space, Physics::custom<Broken>()).vmult(y, Vector<double>(space));
  } catch (const Error &error) {
    message = error.what();
  }
  const auto has = [&](const char *words) { return message.find(words) != std::string::npos; };
  check("the compiler's message is shown", has("misspelt_member"), message);
  check("with the file and the line", has("broken_physics.h(17)") || has("broken_physics.h:17"));
}

void run_case(const Settings &settings)
{
  const std::map<std::string, void (*)(Square &)> checks = {
      {"elements", check_elements},
      {"open constraints", check_open_constraints},
      {"constraints between ranks", check_constraints_between_ranks},
      {"inverted cell", check_inverted_cell},
      {"coefficients", check_coefficients},
      {"vectors", check_vectors},
      {"refined mesh", check_refined_mesh},
      {"stale dofs", check_stale_dofs},
      {"moved handles", check_moved_handles},
      {"foreign fields", check_foreign_fields},
      {"cleared mesh", check_cleared_mesh},
      {"compile error", check_compile_error}};
  Square square(settings.with("dimension", 2));
  checks.at(settings.text("checks"))(square);
}

const Driver driver("errors", run_case);
} // namespace lobatto::testing::errors
