// Chebyshev, CG and spectrum estimates, on matrices whose eigenvalues are known in closed form.

#include <lobatto/chebyshev.h>
#include <lobatto/operator.h>
#include <lobatto/solver_cg.h>
#include <lobatto/sparse_matrix.h>
#include <lobatto/spectrum.h>

#include "emulation/device_under_test.h"
#include "host_matrices.h"
#include "support/driver.h"

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/tria.h>

#include <deal.II/lac/affine_constraints.h>
#include <deal.II/lac/precondition.h>

namespace lobatto::testing::sparse_solvers
{
using Matrix = lobatto::SparseMatrix<double>;
using Vector = lobatto::Vector<double>;

constexpr unsigned int side = 12, n = side * side;

/// The eigenvalues of `transport(side, 0)` reach from 4 (1 − this) to 4 (1 + this).
const double cosine = std::cos(dealii::numbers::PI / (side + 1));

const dealii::PreconditionIdentity identity;

Matrix make_matrix(const Entries &entries, const unsigned int n_columns = n,
                   const unsigned int block_size = 1)
{
  TrilinosMatrix host;
  assemble(host, deal_out(n, 30), deal_out(n_columns, 30), entries);
  return {device_under_test(), host, {block_size}};
}

bool equals(const lobatto::Spectrum &spectrum, const double min, const double max)
{
  return std::abs(spectrum.min_eigenvalue / min - 1) < 1e-6 &&
         std::abs(spectrum.max_eigenvalue / max - 1) < 1e-6;
}

/// The grid's Laplacian between factors from 1 to 7, which Jacobi takes out again.
double weighted_laplacian(const unsigned int i, const unsigned int j)
{
  return (1 + i % 7) * (1 + j % 7) * transport(side, 0)(i, j);
}

void test_spectrum()
{
  const Matrix laplacian = make_matrix(transport(side, 0));
  const lobatto::Spectrum plain = lobatto::estimate_spectrum(laplacian, identity, 70);
  report("Extreme eigenvalues", equals(plain, 4 - 4 * cosine, 4 + 4 * cosine));
  report("Condition number",
         std::abs(plain.condition_number() * (1 - cosine) / (1 + cosine) - 1) < 1e-6);

  const lobatto::Spectrum rough = lobatto::estimate_spectrum(laplacian, identity, 5);
  report("Few steps stay inside", plain.min_eigenvalue < rough.min_eigenvalue &&
                                      rough.max_eigenvalue < plain.max_eigenvalue);

  struct
  {
    Vector inverse_diagonal;

    void vmult(Vector &dst, const Vector &src) const { (dst = src).scale(inverse_diagonal); }
  } jacobi;
  const Matrix weighted = make_matrix(weighted_laplacian);
  weighted.initialize_dof_vector(jacobi.inverse_diagonal);
  jacobi.inverse_diagonal.copy_from(
      make_vector(deal_out(n, 30), [](const auto i) { return 1 / weighted_laplacian(i, i); }));
  report("With a preconditioner",
         equals(lobatto::estimate_spectrum(weighted, jacobi, 70), 1 - cosine, 1 + cosine));

  const Matrix two_values =
      make_matrix([](const int i, const int j) { return i == j ? 2 + i % 2 : 0; });
  report("More steps than distinct eigenvalues",
         equals(lobatto::estimate_spectrum(two_values, identity), 2, 3));

  const Matrix shifted = make_matrix(
      [](const int i, const int j) { return transport(side, 0)(i, j) - (i == j ? 1 : 0); });
  const lobatto::Spectrum indefinite = lobatto::estimate_spectrum(shifted, identity, 70);
  report("An indefinite matrix", equals(indefinite, 3 - 4 * cosine, 3 + 4 * cosine) &&
                                     std::isinf(indefinite.condition_number()));
}

/// Q1 on a square has the eigenvalues (8 − 2a − 2b − 4ab) / 3 with cosines a and b. Times 100, they
/// are all above the 1 of the constrained DoFs.
void test_spectrum_of_operator()
{
  dealii::Triangulation<2> mesh;
  dealii::GridGenerator::subdivided_hyper_cube(mesh, 6);
  dealii::DoFHandler<2> dofs(mesh);
  dofs.distribute_dofs(dealii::FE_Q<2>(1));
  dealii::AffineConstraints<double> constraints;
  dealii::DoFTools::make_zero_boundary_constraints(dofs, constraints);
  constraints.close();
  const lobatto::Space space(device_under_test(), dealii::MappingQ<2>(1), dofs, constraints);
  const lobatto::Operator<double> matrix(space, lobatto::Laplace(100.));
  const double a = std::cos(dealii::numbers::PI / 6);
  report("An operator, without its constrained DoFs",
         equals(lobatto::estimate_spectrum(matrix, identity), 100 * (8 - 4 * a - 4 * a * a) / 3,
                100 * (8 + 4 * a * a) / 3));
}

void test_solve(const std::string &name, const unsigned int block_size)
{
  const Matrix matrix = make_matrix(weighted_laplacian, n, block_size);
  const lobatto::Chebyshev<double> smoother(matrix);
  const double bound = smoother.eigenvalue_bounds().second / (1 + cosine);
  report(name + ", Chebyshev's bound is just above the spectrum", bound >= 1 && bound <= 1.1001);

  TrilinosMatrix host;
  const dealii::IndexSet owned = deal_out(n, 30);
  assemble(host, owned, owned, weighted_laplacian);
  const TrilinosVector exact = make_vector(owned, [](const auto i) { return std::sin(i); });
  TrilinosVector on_host = exact;
  host.vmult(on_host, exact);
  Vector x, b;
  matrix.initialize_dof_vector(x);
  matrix.initialize_dof_vector(b);
  b.copy_from(on_host);

  dealii::SolverControl control(1000, 1e-12 * b.l2_norm(), false, false);
  lobatto::SolverCG<double>(control).solve(matrix, x, b, identity);
  const unsigned int n_plain_iterations = control.last_step();
  x = 0;
  lobatto::SolverCG<double>(control).solve(matrix, x, b, smoother);
  x.copy_to(on_host);
  report(name + ", CG finds the solution", (on_host -= exact).linfty_norm() < 1e-9);
  report(name + ", in a quarter of the iterations", 4 * control.last_step() < n_plain_iterations);
}

/// Enough steps of Chebyshev solve the system, and so show which matrix it has.
void test_new_values(const unsigned int block_size)
{
  Matrix matrix = make_matrix(transport(side, 0), n, block_size);
  lobatto::ChebyshevData data;
  data.kind = lobatto::ChebyshevData::Kind::first;
  data.degree = 200;
  data.min_eigenvalue = 1 - cosine;
  lobatto::Chebyshev<double> solver(matrix, data);

  TrilinosMatrix host;
  const dealii::IndexSet owned = deal_out(n, 30);
  assemble(host, owned, owned, weighted_laplacian);
  matrix.copy_from(host);
  solver.update();
  const TrilinosVector exact = make_vector(owned, [](const auto i) { return std::sin(i); });
  TrilinosVector rhs = exact, solution = exact;
  host.vmult(rhs, exact);
  solver.vmult(solution, rhs);
  report("New values reach Chebyshev", (solution -= exact).linfty_norm() < 1e-9);
}

/// The matrix has one 2 x 2 block, and the arrays have the same or none.
void test_new_values_from_arrays()
{
  using Arrays = lobatto::CsrArrays<double>;
  const Arrays plain{2, {0, 2, 4}, {0, 1, 0, 1}, {1, 2, 3, 4}};
  const Arrays blocked{1, {0, 1}, {0}, {5, 6, 7, 8}, 2, 2};
  Matrix matrix(device_under_test(), blocked);
  for (const Arrays &source : {plain, blocked}) {
    matrix.copy_from(source);
    Arrays held;
    matrix.copy_to(held);
    report("New values come from arrays", held.values == source.values && held.block_height == 2);
  }
  report_refusal([&] { matrix.copy_from(Arrays{2, {0, 2}, {0, 1}, {1, 3, 2, 4}, 2, 1}); });
}

/// The solver's pooled vectors then fit the distributed matrix on some ranks only.
void test_solve_on_one_rank_in_between()
{
  const auto solves = [](const Matrix &matrix) {
    Vector x, b;
    matrix.initialize_dof_vector(x);
    matrix.initialize_dof_vector(b);
    matrix.vmult(b, x = 1);
    dealii::SolverControl control(1000, 1e-12, false, false);
    lobatto::SolverCG<double>(control).solve(matrix, x = 0, b, identity);
    x.add(-1);
    return x.linfty_norm() < 1e-9;
  };
  const Matrix distributed = make_matrix(transport(side, 0));
  bool all_solved = solves(distributed);
  if (dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0)
    all_solved &=
        solves({device_under_test(), lobatto::CsrArrays<double>{2, {0, 1, 2}, {0, 1}, {2, 3}}});
  report("A solve on one rank between two on all", solves(distributed) && all_solved);
}

void test_refusals()
{
  report_refusal([] {
    TrilinosMatrix diagonal;
    assemble(diagonal, deal_out(n, 30), deal_out(n, 30),
             [](const int i, const int j) { return i == j ? 1 : 0; });
    make_matrix(transport(side, 0)).copy_from(diagonal);
  });
  report_refusal([] { return lobatto::Chebyshev<double>(make_matrix(transport(side, 0), 100)); });
  report_refusal([] { lobatto::estimate_spectrum(make_matrix(transport(side, 0)), identity, 0); });
  report_refusal([] {
    const Entries one_entry_off = [](const int i, const int j) {
      return transport(side, 0)(i, j) * (i == 1 && j == 2 ? 1.01 : 1);
    };
    lobatto::estimate_spectrum(make_matrix(one_entry_off), identity);
  });
}

void run()
{
  test_spectrum();
  test_spectrum_of_operator();
  test_solve("CSR", 1);
  test_solve("Block CSR", 3);
  test_new_values(1);
  test_new_values(3);
  test_new_values_from_arrays();
  test_solve_on_one_rank_in_between();
  test_refusals();
}

const Driver driver("sparse_solvers", run);
} // namespace lobatto::testing::sparse_solvers
