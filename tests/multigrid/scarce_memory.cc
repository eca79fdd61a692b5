// Each allocation of a whole program fails once, on one rank. All ranks must hear of it and go on.

#include "support/discretization.h"
#include "support/driver.h"
#include "support/report.h"
#include "support/watched_backend.h"

#include "api/access.h"
#include "emulation/device_under_test.h"

#include <lobatto/lobatto.h>

#include <deal.II/lac/trilinos_sparse_matrix.h>
#include <deal.II/lac/vector_memory.h>

namespace lobatto::testing::scarce_memory
{
MultigridData level_options(const Settings &settings)
{
  MultigridData options;
  options.max_dense_size = settings.integer("max dense size");
  options.min_dofs_per_rank = settings.integer("min dofs per rank");
  return options;
}

void use_other_classes(const Space &space, const Operator<double> &A, const Vector<double> &x)
{
  Vector<double> y(space);
  A.evaluate_residual(y, x);
  space.distribute(y);
  const Gradient<double> gradient(space);
  PointValues<double> at_points(space, 2);
  gradient.vmult(at_points, x);
  gradient.Tvmult(y, at_points);

  dealii::TrilinosWrappers::SparseMatrix assembled;
  A.assemble(assembled);
  SparseMatrix<double> matrix(space.device(), assembled);
  matrix.equilibrate();
  Vector<double> in, out;
  matrix.initialize_dof_vector(in);
  matrix.initialize_dof_vector(out);
  Chebyshev<double>(matrix).vmult(out, in);
}

/// Returns the error's text, or nothing.
std::string solve(const Device &device, const Discretization<2> &input)
{
  try {
    const Space space(device, *input.mapping, input.dof_handler, input.constraints);
    const dealii::ScalarFunctionFromFunctionObject<2> coefficient(
        [](const dealii::Point<2> &x) { return 1 + x.square(); });
    const Operator<double> A(space, Laplace(coefficient).with_robin(1, 2.));
    const Vector<double> b = A.compute_right_hand_side({1.});
    Vector<double> x(space);
    dealii::SolverControl control(input.settings.integer("max iterations"), 1e-9 * b.l2_norm());
    SolverCG<double>(control).solve(A, x, b, Multigrid<double>(A, level_options(input.settings)));
    use_other_classes(space, A, x);
  } catch (const Error &error) {
    return error.what();
  }
  return "";
}

/// An operator that outlives a failure in its smoother, whose work arrays it has lent.
void check_survivor(WatchedBackend &backend, const Device &device, const Discretization<2> &input,
                    const bool is_victim)
{
  backend.n_before_failure = -1;
  const Space space(device, *input.mapping, input.dof_handler, input.constraints);
  const Operator<double> A(space, Laplace().with_robin(1, 2.));
  const Vector<double> x = A.compute_diagonal();
  Vector<double> expected(space), product(space);
  A.vmult(expected, x);
  bool always_right = true;
  long n_failures = 0;
  for (bool failed = true; failed; n_failures += failed ? 1 : 0) {
    backend.n_before_failure = is_victim ? n_failures : -1;
    try {
      Chebyshev<double>(A).vmult(product, x);
      failed = false;
    } catch (const Error &) {
      backend.n_before_failure = -1;
      A.vmult(product, x);
      always_right = (product -= expected).all_zero() && always_right;
    }
  }
  backend.n_before_failure = -1;
  check("the product is right after each failure in a smoother", always_right && n_failures > 5);
}

void check_old_cycle(WatchedBackend &backend, const Device &device, const Discretization<2> &input,
                     const bool is_victim)
{
  const Space space(device, *input.mapping, input.dof_handler, input.constraints);
  Operator<double> A(space, Laplace().with_robin(1, 2.));
  Multigrid<double> M(A, level_options(input.settings));
  const Vector<double> b = A.compute_right_hand_side({1.});
  Vector<double> expected(space), result(space);
  M.vmult(expected, b);
  A.update(Laplace(5.).with_robin(1, 2.));
  bool always_old = true;
  long n_failures = 0;
  for (bool failed = true; failed; n_failures += failed ? 1 : 0) {
    backend.n_before_failure = is_victim ? n_failures : -1;
    try {
      M.update();
      failed = false;
    } catch (const Error &) {
      backend.n_before_failure = -1;
      M.vmult(result, b);
      always_old = (result -= expected).all_zero() && always_old;
    }
  }
  backend.n_before_failure = -1;
  check("the old cycle serves after each failure in an update", always_old && n_failures > 20);
}

void run_case(const Settings &settings)
{
  const Discretization<2> input(settings);
  const auto backend = std::make_shared<WatchedBackend>();
  const Device device = shared_as_under_test([&] { return internal::Access::device(backend); });
  const unsigned int rank = dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD);
  const unsigned int last = dealii::Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD) - 1;
  const internal::Crew *crew = internal::Access::crew(device);
  for (const unsigned int named : {0U, last}) {
    // A follower allocates nothing, so its leader fails for it.
    const unsigned int victim = crew != nullptr ? crew->leaders()[named] : named;
    bool always_named = true;
    long n = 0;
    std::string error;
    for (;; ++n) {
      backend->n_before_failure = rank == victim ? n : -1;
      error = solve(device, input);
      dealii::GrowingVectorMemory<Vector<double>>::release_unused_memory();
      if (dealii::Utilities::MPI::max(backend->n_before_failure, MPI_COMM_WORLD) >= 0)
        break;
      always_named = always_named && error.find("out of memory") != std::string::npos;
    }
    out() << "Failures on rank " << named << std::endl;
    check("each of more than 50 is named on all ranks", always_named && n > 50, std::to_string(n));
    check("the solve after them converges", error.empty(), error);
    check_survivor(*backend, device, input, rank == victim);
    check_old_cycle(*backend, device, input, rank == victim);
    check("no memory is left behind", device.allocated_bytes() == 0);
  }
}

const Driver driver("scarce_memory", run_case);
} // namespace lobatto::testing::scarce_memory
