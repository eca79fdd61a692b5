#pragma once

#include "support/compare.h"

#include <lobatto/solver_cg.h>

namespace lobatto::testing
{
constexpr double reduction = 1e-9;

/// Zero on constrained DoFs. It has zero mean, or is a product, which suits any null space.
inline HostVector random_right_hand_side(const Problem &problem)
{
  HostVector rhs = problem.free_part(problem.random_vector(1));
  if (problem.settings().is("right-hand side", "product"))
    return problem.product_by_cells(rhs);
  HostVector is_free(problem.n_dofs());
  is_free = 1;
  is_free = problem.free_part(is_free);
  if (is_free.l1_norm() > 1)
    rhs.add(-(rhs * is_free) / is_free.l1_norm(), is_free);
  return rhs;
}

/// The residual comes from deal.II's FEValues. It may differ from the solver's by round-off.
inline void check_true_residual(const Problem &problem, const HostVector &solution,
                                const HostVector &rhs)
{
  HostVector residual = problem.product_by_cells(solution);
  residual -= rhs;
  check_at_most("true residual", residual.l2_norm(), 1.01 * reduction * rhs.l2_norm());
}

/// Solves with CG, checks the result, and returns the number of iterations.
template <typename Preconditioner>
unsigned int solve(const Problem &problem, const Operator<double> &A, const Preconditioner &M)
{
  const HostVector rhs = random_right_hand_side(problem);
  Vector<double> x(problem.space());
  dealii::SolverControl control(200, reduction * rhs.l2_norm());
  SolverCG<double>(control).solve(A, x, to_device<double>(problem.space(), rhs), M);
  check_true_residual(problem, to_host(x), rhs);
  return control.last_step();
}

inline void check_iterations(const Problem &problem, const unsigned int n_iterations)
{
  const Settings &settings = problem.settings();
  check_at_most("at most " + settings.text("max iterations") + " iterations", n_iterations,
                settings.number("max iterations"));
}

/// `tolerance` is relative to the energies of the two random vectors.
template <typename Preconditioner>
void check_symmetric_and_positive(const Problem &problem, const Preconditioner &M,
                                  const double tolerance)
{
  const HostVector u = problem.free_part(problem.random_vector(2));
  const HostVector v = problem.free_part(problem.random_vector(3));
  HostVector Mu(u.size());
  HostVector Mv(v.size());
  M.vmult(Mu, u);
  M.Tvmult(Mv, v);
  check("positive", u * Mu > 0 && v * Mv > 0);
  check_at_most("symmetric", std::abs(v * Mu - u * Mv) / std::sqrt((u * Mu) * (v * Mv)), tolerance);

  HostVector sum = u;
  sum.add(-3, v);
  HostVector image(u.size());
  M.vmult(image, sum);
  Mu.add(-3, Mv);
  check_at_most("linear", relative_error(image, Mu), tolerance);
}
} // namespace lobatto::testing
