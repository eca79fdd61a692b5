// A matrix whose rows and columns were scaled over twelve orders of magnitude is solved, after
// equilibration, as accurately as the matrix that it came from. Without it the solve fails.

#include <lobatto/sparse_matrix.h>

#include "emulation/device_under_test.h"
#include "host_matrices.h"
#include "support/driver.h"

#include <deal.II/lac/precondition.h>
#include <deal.II/lac/solver_gmres.h>

#include <optional>

namespace lobatto::testing::sparse_equilibration
{
using Method = lobatto::EquilibrationData::Method;
using Factors = std::function<double(unsigned int)>;

constexpr unsigned int side = 10, n = side * side;

/// From 1e-6 to 1e6, in no order.
Factors wild_factors(const unsigned int stride)
{
  return [=](const unsigned int i) { return std::pow(10., 12. * (i * stride % n) / (n - 1) - 6); };
}

double exact(const unsigned int i)
{
  return 2 + std::sin(i);
}

/// Solves (L A R) y = L A x, and returns the largest error of R y.
double solution_error(const Entries &entries, const Factors &left, const Factors &right,
                      const std::optional<Method> method)
{
  const dealii::IndexSet owned = deal_out(n, 17);
  TrilinosMatrix host;
  assemble(host, owned, owned,
           [&](const auto i, const auto j) { return left(i) * entries(i, j) * right(j); });
  TrilinosVector solution = make_vector(owned, [&](const auto j) { return exact(j) / right(j); });
  TrilinosVector right_hand_side = solution;
  host.vmult(right_hand_side, solution);

  lobatto::SparseMatrix<double> matrix(device_under_test(), host);
  lobatto::Vector<double> x, b;
  matrix.initialize_dof_vector(x);
  matrix.initialize_dof_vector(b);
  b.copy_from(right_hand_side);
  lobatto::ScalingFactors<double> factors;
  if (method) {
    factors = matrix.equilibrate({*method});
    b.scale(factors.left);
  }
  dealii::IterationNumberControl control(n, 1e-15 * b.l2_norm(), false, false);
  using Solver = dealii::SolverGMRES<lobatto::Vector<double>>;
  Solver(control, Solver::AdditionalData(n + 2))
      .solve(matrix, x, b, dealii::PreconditionIdentity());
  if (method)
    x.scale(factors.right);

  x.copy_to(solution);
  solution.scale(make_vector(owned, right));
  return (solution -= make_vector(owned, exact)).linfty_norm();
}

void test(const std::string &name, const Entries &entries, const Factors &left,
          const Factors &right, const Method method)
{
  const Factors one = [](unsigned int) { return 1.; };
  const double unscaled_error = solution_error(entries, one, one, {});
  report(name + ", the unscaled matrix is solved to 1e-13", unscaled_error < 1e-13);
  report(name + ", the scaled one not even to 1e-6",
         solution_error(entries, left, right, {}) > 1e-6);
  report(name + ", the equilibrated one within a digit of the unscaled",
         solution_error(entries, left, right, method) < 10 * unscaled_error);
}

void run()
{
  test("Symmetric, Jacobi", transport(side, 0), wild_factors(37), wild_factors(37), Method::jacobi);
  test("Symmetric, Ruiz", transport(side, 0), wild_factors(37), wild_factors(37), Method::ruiz);
  test("Unsymmetric, Ruiz on sums", transport(side, 0.5), wild_factors(37), wild_factors(61),
       Method::ruiz_sums);
}

const Driver driver("sparse_equilibration", run);
} // namespace lobatto::testing::sparse_equilibration
