// Discontinuous spaces in settings that the random cases lack, and what they refuse.

#include "discontinuous/face_problem.h"
#include "support/driver.h"
#include "support/nonlinear_physics.h"

#include <deal.II/distributed/shared_tria.h>

#include <deal.II/fe/fe_nothing.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_tools.h>

#include <deal.II/hp/fe_collection.h>

namespace lobatto::testing::face_calls
{
using dealii::Point;

template <int dim>
Vector<double> projection(const Space &space, const std::function<double(const Point<dim> &)> &f)
{
  Vector<double> u = Operator<double>(space, Mass())
                         .compute_load({dealii::ScalarFunctionFromFunctionObject<dim>(f)});
  InverseMass<double>(space).vmult(u, u);
  return u;
}

template <int dim>
Space space_on(const dealii::DoFHandler<dim> &dof_handler)
{
  static const dealii::MappingQ<dim> mapping(1);
  dealii::AffineConstraints<double> none;
  none.close();
  return {device_under_test(), mapping, dof_handler, none};
}

/// The two ends of a cube are joined after a turn or a reflection. A field that follows it has no
/// jumps, so the penalty does not show.
void check_turned_period(const std::string &name, const std::array<double, 4> &turn)
{
  dealii::parallel::shared::Triangulation<3> mesh(MPI_COMM_WORLD);
  dealii::GridGenerator::hyper_cube(mesh, -1, 1, true);
  const std::array<double, 9> entries = {{1, 0, 0, 0, turn[0], turn[1], 0, turn[2], turn[3]}};
  std::vector<dealii::GridTools::PeriodicFacePair<dealii::Triangulation<3>::cell_iterator>> pairs;
  dealii::GridTools::collect_periodic_faces<dealii::Triangulation<3>>(
      mesh, 0, 1, 0, pairs, {}, dealii::FullMatrix<double>(3, 3, entries.data()));
  mesh.add_periodicity(pairs);
  mesh.refine_global();
  mesh.begin_active()->set_refine_flag();
  mesh.execute_coarsening_and_refinement();
  dealii::DoFHandler<3> dof_handler(mesh);
  dof_handler.distribute_dofs(dealii::FE_DGQ<3>(1));
  const Space space = space_on(dof_handler);
  const auto effect_of_penalty = [&](const std::array<double, 4> &m) {
    const Vector<double> u = projection<3>(space, [&](const Point<3> &p) {
      return (1 - p[0]) * (m[0] * p[1] + m[1] * p[2] + 3 * (m[2] * p[1] + m[3] * p[2])) +
             (1 + p[0]) * (p[1] + 3 * p[2]);
    });
    Vector<double> weak(space), strong(space);
    Operator<double>(space, Laplace()).vmult(weak, u);
    Operator<double>(space, Laplace().with_penalty_factor(2)).vmult(strong, u);
    return (strong -= weak).linfty_norm();
  };
  check_at_most(name + ": a field that follows has no jumps", effect_of_penalty(turn), 1e-11);
  check_at_most(name + ": a plainly periodic one has", 1, effect_of_penalty({{1, 0, 0, 1}}));
}

/// The element holds the exact solution, on the cells with x < 1/2.
void check_empty_cells()
{
  dealii::parallel::shared::Triangulation<2> mesh(MPI_COMM_WORLD);
  dealii::GridGenerator::hyper_cube(mesh);
  mesh.refine_global(2);
  std::next(mesh.begin_active())->set_refine_flag();
  mesh.execute_coarsening_and_refinement();
  dealii::DoFHandler<2> dof_handler(mesh);
  for (const auto &cell : dof_handler.active_cell_iterators())
    if (cell->is_locally_owned())
      cell->set_active_fe_index(cell->center()[0] < 0.5 ? 0 : 1);
  dof_handler.distribute_dofs(
      dealii::hp::FECollection<2>(dealii::FE_DGQ<2>(2), dealii::FE_Nothing<2>()));
  const Space space = space_on(dof_handler);
  const auto exact = [](const Point<2> &p) { return p.square(); };
  const dealii::ScalarFunctionFromFunctionObject<2> values(exact);
  constexpr auto exposed = dealii::numbers::internal_face_boundary_id;
  const Operator<double> A(space, Laplace().with_dirichlet(0).with_dirichlet(exposed));
  const Vector<double> b = A.compute_right_hand_side({-4., {{0, values}, {exposed, values}}});
  Vector<double> u(space);
  dealii::SolverControl control(20, 1e-12 * b.l2_norm());
  SolverCG<double>(control).solve(A, u, b, Multigrid<double>(A));
  check_at_most("a solve beside FE_Nothing", (u -= projection<2>(space, exact)).linfty_norm(),
                1e-9);
}

void check_boundary_function(const FaceProblem<2> &problem)
{
  const Space &space = problem.space;
  const Physics physics = Laplace().with_dirichlet(0).with_boundary<Radiation>(1, {2.}).at_time(1);
  const Vector<double> u = to_device<double>(space, problem.random(1)),
                       step = to_device<double>(space, problem.random(2));
  const Operator<double> F(space, physics);
  Vector<double> quotient(space), residual(space);
  constexpr double h = 1e-5;
  for (const double sign : {-1, 1}) {
    Vector<double> moved = u;
    moved.add(sign * h, step);
    F.evaluate_residual(residual, moved);
    quotient.add(sign / (2 * h), residual);
  }
  Operator<double>(space, physics.jacobian_at(space, u)).vmult(residual, step);
  check_at_most("the Jacobian of a boundary function",
                relative_error(to_host(residual), to_host(quotient)), 1e-8);
}

void check_refusals(const FaceProblem<2> &problem)
{
  const Space &space = problem.space;
  const auto &input = problem.input;
  const Discretization<2> other(problem.settings.with("element", "Q"));
  const Space continuous(space.device(), *other.mapping, other.dof_handler, other.constraints);
  check_throws("constraints", "takes no constraints", [&] {
    dealii::AffineConstraints<double> pinned;
    pinned.add_line(0);
    pinned.close();
    Space(space.device(), *input.mapping, input.dof_handler, pinned);
  });
  check_throws("with_dirichlet on FE_Q", "as constraints",
               [&] { Operator<double>(continuous, Laplace().with_dirichlet(0)); });
  check_throws("with_faces on FE_Q", "for a discontinuous space",
               [&] { Operator<double>(continuous, Mass().with_faces<Limiter>({1.})); });
  check_throws("InverseMass on FE_Q", "for a discontinuous space",
               [&] { static_cast<void>(InverseMass<double>(continuous)); });
  check_throws("an id that the mesh lacks", "no face with boundary id 9",
               [&] { Operator<double>(space, Laplace().with_dirichlet(9)); });
  check_throws("values on a periodic face", "periodic", [&] {
    Operator<double>(FaceProblem<2>(problem.settings.with("periodic", 1)).space,
                     Laplace().with_dirichlet(2));
  });
  check_throws("Elasticity", "with_faces", [&] {
    Operator<double>(FaceProblem<2>(problem.settings.with("components", 2)).space,
                     Elasticity(1., 1.));
  });
  check_throws("a face function in cells", "goes to with_faces",
               [&] { Operator<double>(space, Physics::custom<Limiter>({1.})); });
  check_throws("a boundary function on faces", "does not declare on_faces",
               [&] { Operator<double>(space, Mass().with_faces<Radiation>({1.})); });
  check_throws("values for a nonlinear flux", "with_boundary", [&] {
    const Physics physics = Mass().with_faces<Limiter>({1.}).with_dirichlet(0);
    Operator<double>(space, physics).compute_load({0., {{0, 1.}}});
  });
  check_throws("no penalty", "positive", [&] { Laplace().with_penalty_factor(0); });
  check_throws("a lumped mass", "InverseMass",
               [&] { Operator<double>(space, Mass()).compute_inverse_lumped_mass(); });
  check_throws("a negative density", "positive density", [&] { InverseMass<double>(space, -1.); });
  check_throws("too few points", "singular", [&] {
    InverseMass<double>(FaceProblem<2>(problem.settings.with("extra points", -1)).space);
  });
  check_throws("other ids in an update", "Build a new Multigrid", [&] {
    Operator<double> A(space, Laplace().with_dirichlet(0));
    Multigrid<double> M(A);
    A.update(Laplace().with_dirichlet(1));
    M.update();
  });
}

void run()
{
  check_turned_period("a quarter turn", {{0, -1, 1, 0}});
  check_turned_period("a half turn", {{-1, 0, 0, -1}});
  check_turned_period("three quarters", {{0, 1, -1, 0}});
  check_turned_period("a reflection", {{0, 1, 1, 0}});
  check_turned_period("another one", {{1, 0, 0, -1}});
  check_empty_cells();
  const FaceProblem<2> problem(Settings()
                                   .with("element", "DGQ")
                                   .with("dimension", 2)
                                   .with("global refinements", 1)
                                   .with("refine", "first"));
  check_boundary_function(problem);
  check_refusals(problem);
}

const Driver driver("face_calls", run);
} // namespace lobatto::testing::face_calls
