// Tutorial 5: a badly scaled Trilinos matrix, equilibrated and solved on the device. There is no
// mesh here: the matrix is the five-point stencil of -Δu = 1, with each unknown in a unit of its
// own.

#include <lobatto/lobatto.h>

#include <deal.II/lac/precondition.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>
#include <deal.II/lac/trilinos_vector.h>
#include <deal.II/lac/vector.h>

#include <fstream>
#include <iomanip>
#include <iostream>

using namespace dealii;

/// The unknowns along a side of the unit square.
constexpr unsigned int n = 63;

/// u_i = unit(i) x_i. The units span six orders of magnitude.
double unit(const unsigned int i)
{
  return std::pow(10., 3 * std::sin(i));
}

void assemble(TrilinosWrappers::SparseMatrix &matrix, TrilinosWrappers::MPI::Vector &rhs)
{
  for (const unsigned int i : rhs.locally_owned_elements()) {
    const auto set = [&](const unsigned int j, const double weight) {
      matrix.set(i, j, unit(i) * unit(j) * weight);
    };
    set(i, 4);
    if (i % n > 0)
      set(i - 1, -1);
    if (i % n < n - 1)
      set(i + 1, -1);
    if (i / n > 0)
      set(i - n, -1);
    if (i / n < n - 1)
      set(i + n, -1);
    rhs[i] = unit(i) / ((n + 1) * (n + 1));
  }
  matrix.compress(VectorOperation::insert);
  rhs.compress(VectorOperation::insert);
}

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);

  const IndexSet rows =
      Utilities::MPI::create_evenly_distributed_partitioning(MPI_COMM_WORLD, n * n);
  TrilinosWrappers::SparseMatrix matrix(rows, MPI_COMM_WORLD, 5);
  TrilinosWrappers::MPI::Vector rhs(rows, MPI_COMM_WORLD);
  assemble(matrix, rhs);

  // A becomes L A R. Without that, the norm of the residual would see the largest rows only.
  lobatto::SparseMatrix<double> A(lobatto::Device::automatic(MPI_COMM_WORLD), matrix);
  const auto [left, right] = A.equilibrate();

  // Lanczos steps and bisection find both ends of the spectrum.
  const lobatto::Spectrum spectrum = lobatto::estimate_spectrum(A, PreconditionIdentity(), 300);

  // The polynomial needs only the upper end, and estimates that itself.
  lobatto::ChebyshevData options;
  options.degree = 8;
  const lobatto::Chebyshev<double> polynomial(A, options);

  // (L A R) y = L b, and then x = R y.
  lobatto::Vector<double> b;
  lobatto::Vector<double> y;
  A.initialize_dof_vector(b);
  A.initialize_dof_vector(y);
  b.copy_from(rhs);
  b.scale(left);
  SolverControl control(50, 1e-10 * b.l2_norm());
  lobatto::SolverCG<double>(control).solve(A, y, b, polynomial);
  y.scale(right);

  Vector<double> x(n * n);
  y.copy_to(x);
  if (Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0) {
    const unsigned int centre = n * n / 2;
    std::cout << "u at the centre: " << unit(centre) * x[centre] << '\n'
              << "condition number: " << std::setprecision(4) << spectrum.condition_number() << '\n'
              << "upper bound of the spectrum: " << std::setprecision(2)
              << polynomial.eigenvalue_bounds().second << '\n';
    std::ofstream file("trilinos.txt");
    for (unsigned int i = 0; i < n * n; ++i)
      file << unit(i) * x[i] << (i % n == n - 1 ? '\n' : ' ');
  }
}
