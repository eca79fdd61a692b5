// The operator with deal.II's vectors, Krylov solvers and linear operators.

#include "support/compare.h"
#include "support/driver.h"

#include <deal.II/lac/la_parallel_vector.h>
#include <deal.II/lac/linear_operator.h>
#include <deal.II/lac/petsc_vector.h>
#include <deal.II/lac/precondition.h>
#include <deal.II/lac/solver_bicgstab.h>
#include <deal.II/lac/solver_cg.h>
#include <deal.II/lac/solver_gmres.h>
#include <deal.II/lac/solver_minres.h>
#include <deal.II/lac/trilinos_vector.h>

namespace lobatto::testing::linear_algebra
{
template <typename AnyVector>
void fill(const Problem &problem, AnyVector &vector, const HostVector &entries)
{
  for (const auto dof : problem.owned_dofs())
    vector[dof] = entries[dof];
  vector.compress(dealii::VectorOperation::insert);
}

template <typename AnyVector>
HostVector gather(const Problem &problem, const AnyVector &vector)
{
  HostVector result(problem.n_dofs());
  for (const auto dof : problem.owned_dofs())
    result[dof] = vector[dof];
  sum_over_ranks(result, problem.communicator());
  return result;
}

template <typename AnyVector>
void check_vector_type(const std::string &name, const Problem &problem)
{
  using Number = typename AnyVector::value_type;
  const Operator<Number> A(problem.space(), problem.physics());
  const HostVector x = problem.random_vector(1);
  AnyVector src;
  AnyVector dst;
  A.initialize_dof_vector(src);
  A.initialize_dof_vector(dst);
  fill(problem, src, x);
  A.vmult(dst, src);
  A.vmult_add(dst, src);
  dst *= 0.5;
  check_rows<Number>(name, problem, gather(problem, dst), problem.product(x));
}

/// `ghosted` has all relevant DoFs, and `owned` none of other ranks.
template <typename AnyVector>
void check_ghosted(const std::string &name, const Problem &problem, AnyVector &owned,
                   AnyVector &ghosted)
{
  const Operator<double> A(problem.space(), problem.physics());
  const HostVector x = problem.random_vector(1);
  const HostVector expected = problem.product(x);
  fill(problem, owned, x);
  ghosted = owned;
  ghosted.update_ghost_values();
  A.vmult(owned, ghosted);
  check_rows<double>(name + ", ghosted source", problem, gather(problem, owned), expected);

  to_device<double>(problem.space(), expected).copy_to(ghosted);
  bool equal = true;
  for (const auto dof : problem.relevant_dofs())
    equal = equal && std::as_const(ghosted)[dof] == expected[dof];
  check(name + ", ghosts of a destination", equal);
}

template <typename AnyVector>
void check_ghosted(const std::string &name, const Problem &problem)
{
  AnyVector owned(problem.owned_dofs(), problem.communicator());
  AnyVector ghosted(problem.owned_dofs(), problem.relevant_dofs(), problem.communicator());
  check_ghosted(name, problem, owned, ghosted);
}

void check_vector_types(const Problem &problem)
{
  using dealii::LinearAlgebra::distributed::Vector;
  check_vector_type<dealii::Vector<double>>("Vector<double>", problem);
  check_vector_type<dealii::Vector<float>>("Vector<float>", problem);
  check_vector_type<Vector<double>>("distributed::Vector<double>", problem);
  check_vector_type<Vector<float>>("distributed::Vector<float>", problem);
  check_ghosted<Vector<double>>("distributed::Vector<double>", problem);
  check_vector_type<dealii::TrilinosWrappers::MPI::Vector>("Trilinos", problem);
  check_ghosted<dealii::TrilinosWrappers::MPI::Vector>("Trilinos", problem);
}

void check_petsc([[maybe_unused]] const Problem &problem)
{
#ifdef DEAL_II_WITH_PETSC
  check_vector_type<dealii::PETScWrappers::MPI::Vector>("PETSc", problem);
  check_ghosted<dealii::PETScWrappers::MPI::Vector>("PETSc", problem);
#endif
}

template <template <typename> class Solver>
void check_solver(const std::string &name, const Problem &problem, const Operator<double> &A)
{
  const HostVector rhs = problem.random_vector(1);
  const Vector<double> b = to_device<double>(problem.space(), rhs);
  Vector<double> x(problem.space());
  dealii::SolverControl control(2000, 1e-11 * b.l2_norm());
  Solver<Vector<double>>(control).solve(A, x, b, dealii::PreconditionIdentity());
  check_at_most(name + " solves the assembled system",
                relative_error(problem.product(to_host(x)), rhs), 1e-9);
}

void check_solvers(const Problem &problem)
{
  const Operator<double> A(problem.space(), problem.physics());
  if (!problem.settings().is("physics", "advection")) {
    check_solver<dealii::SolverCG>("CG", problem, A);
    check_solver<dealii::SolverMinRes>("MinRes", problem, A);
  }
  check_solver<dealii::SolverGMRES>("GMRES", problem, A);
  check_solver<dealii::SolverFGMRES>("FGMRES", problem, A);
  check_solver<dealii::SolverBicgstab>("BiCGStab", problem, A);
}

void check_linear_operator(const Problem &problem)
{
  const Operator<double> A(problem.space(), problem.physics());
  const auto op = dealii::linear_operator<Vector<double>>(A);
  const HostVector x = problem.random_vector(1);
  Vector<double> y;
  op.reinit_range_vector(y, false);
  (op * dealii::transpose_operator(op) + 2. * op).vmult(y, to_device<double>(problem.space(), x));

  HostVector expected = problem.product(problem.product(x));
  expected.add(2, problem.product(x));
  check_at_most("A Aᵀ + 2 A", relative_error(to_host(y), expected), tolerance<double>);
}

void run_case(const Settings &settings)
{
  const std::map<std::string, void (*)(const Problem &)> checks = {
      {"vector types", check_vector_types},
      {"PETSc", check_petsc},
      {"solvers", check_solvers},
      {"linear operator", check_linear_operator}};
  const auto problem = Problem::create(settings);
  problem->describe();
  for (const std::string &name : settings.list("checks"))
    checks.at(name)(*problem);
}

const Driver driver("linear_algebra", run_case);
} // namespace lobatto::testing::linear_algebra
