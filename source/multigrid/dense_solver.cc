#include "backend/elementwise/constraint_entries.h"
#include "backend/elementwise/solver_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "multigrid/coarse_solver.h"
#include "multigrid/null_space.h"
#include "operators/assembly.h"

#include <cmath>
#include <numeric>

// LAPACK. The last arguments are the lengths of the character arguments.
extern "C" {
void dpstrf_(const char *triangle, const int *n, double *a, const int *lda, int *pivots, int *rank,
             const double *tolerance, double *work, int *info, std::size_t);
void dpotri_(const char *triangle, const int *n, double *a, const int *lda, int *info, std::size_t);
}

namespace lobatto::internal
{
namespace
{
/// What a Cholesky factorisation of the given rank has left over must vanish.
void require_semidefinite(const std::vector<double> &factor, const Size n, const Size rank)
{
  for (Size i = rank; i < n; ++i) {
    double remainder = 1;
    for (Size j = 0; j < rank; ++j)
      remainder -= factor[j * n + i] * factor[j * n + i];
    require(remainder > -1e-5,
            "The operator is not positive definite: on the coarsest level it has a pivot of ",
            remainder, ".");
  }
}

/// Turns G, which inverts A on the independent unknowns and is zero on the others, into the
/// pseudo-inverse. A has a unit diagonal, and only its entries above that are read.
void remove_null_space(std::vector<double> &inverse, const std::vector<double> &matrix,
                       const Size n, const std::vector<Size> &dependent)
{
  NullSpace null_space({}, std::vector<double>(n, 1.));
  for (const Size j : dependent) {
    // eⱼ - G A eⱼ
    std::vector<double> column(n), mode(n);
    for (Size i = 0; i < n; ++i)
      column[i] = i == j ? 0 : -matrix[std::max(i, j) * n + std::min(i, j)];
    for (Size i = 0; i < n; ++i)
      mode[i] = std::inner_product(column.begin(), column.end(), &inverse[i * n], i == j ? 1. : 0.);
    null_space.add(std::move(mode));
  }
  for (int side = 0; side < 2; ++side) {
    for (Size i = 0; i < n; ++i)
      null_space.remove_from_solution(&inverse[i * n]);
    for (Size i = 0; i < n; ++i)
      for (Size j = 0; j < i; ++j)
        std::swap(inverse[i * n + j], inverse[j * n + i]);
  }
}

/// The pseudo-inverse of the equilibrated matrix, scaled back.
std::vector<double> generalised_inverse(std::vector<double> matrix, const Size n)
{
  if (n == 0)
    return matrix;
  std::vector<double> scales(n);
  for (Size i = 0; i < n; ++i) {
    require_positive_diagonal_entry(matrix[i * n + i]);
    scales[i] = 1 / std::sqrt(matrix[i * n + i]);
  }
  const auto scale_both_sides = [&](std::vector<double> &entries) {
    for (Size i = 0; i < n; ++i)
      for (Size j = 0; j < n; ++j)
        entries[i * n + j] *= scales[i] * scales[j];
  };
  scale_both_sides(matrix);

  const int size = static_cast<int>(n);
  const double smallest_pivot = 1e-10;
  std::vector<int> pivots(n);
  std::vector<double> work(2 * n);
  int rank = 0, info = 0;
  dpstrf_("L", &size, matrix.data(), &size, pivots.data(), &rank, &smallest_pivot, work.data(),
          &info, 1);
  require_semidefinite(matrix, n, rank);
  dpotri_("L", &rank, matrix.data(), &size, &info, 1);
  require(info == 0, "The coarsest level's matrix cannot be inverted.");

  std::vector<double> inverse(n * n);
  for (Size j = 0; j < Size(rank); ++j)
    for (Size i = j; i < Size(rank); ++i) {
      const Size row = pivots[i] - 1, column = pivots[j] - 1;
      inverse[row * n + column] = inverse[column * n + row] = matrix[j * n + i];
    }
  std::vector<Size> dependent;
  for (Size i = rank; i < n; ++i)
    dependent.push_back(pivots[i] - 1);
  if (!dependent.empty())
    remove_null_space(inverse, matrix, n, dependent);
  scale_both_sides(inverse);
  return inverse;
}

template <typename Number>
class DenseSolver final : public LinearMap<Number>
{
public:
  explicit DenseSolver(const MatrixFreeOperator<double> &matrix)
      : LinearMap<Number>(matrix.domain, matrix.range), space(matrix.space),
        n(space->restriction.n_unknowns)
  {
    std::vector<Index> unknowns;
    for (Index dof = 0; dof < space->n_owned(); ++dof)
      if (!space->numbering.constraints.has(dof))
        unknowns.push_back(space->restriction.positions[dof]);
    const std::vector<GlobalIndex> numbers = number_globally(*space, unknowns);
    first_row = unknowns.empty() ? 0 : numbers[unknowns[0]];
    on_several_ranks = space->communicator().n_ranks_with(!unknowns.empty()) > 1;

    std::vector<double> entries;
    space->communicator().agree([&] { entries = assemble(matrix, numbers); });
    space->communicator().sum(entries.data(), entries.size());
    space->communicator().agree([&] {
      const Size n_columns = unknowns.empty() ? 0 : n;
      entries = generalised_inverse(std::move(entries), n_columns);
      std::vector<double> own_rows;
      for (Size column = 0; column < n_columns; ++column)
        own_rows.insert(own_rows.end(), &entries[column * n + first_row],
                        entries.data() + column * n + first_row + unknowns.size());
      inverse = Buffer<double>(space->backend(), own_rows);
      positions = Buffer<Index>(space->backend(), unknowns);
      whole_rhs = Buffer<double>(space->backend(), n);
    });
  }

  void multiply(Number *x, const Number *rhs) override
  {
    Backend &backend = space->backend();
    if (on_several_ranks)
      whole_rhs.set_zero();
    for_each(backend, positions.size(),
             GatherAsDouble<Number>{whole_rhs.data() + first_row, rhs, positions.data()});
    if (on_several_ranks) {
      std::vector<double> host = whole_rhs.download();
      space->communicator().sum(host.data(), n);
      backend.upload(whole_rhs.data(), host.data(), sizeof(double) * n);
    }
    for_each(backend, space->n_owned(),
             StartSums<Number>{x, rhs, space->restriction.is_constrained.data()});
    constexpr Size strip = DenseProduct<Number>::columns_per_item;
    for_each(backend, positions.size() * ((n + strip - 1) / strip),
             DenseProduct<Number>{inverse.data(), positions.size(), n, whole_rhs.data(), x,
                                  positions.data()});
  }

private:
  std::vector<double> assemble(const MatrixFreeOperator<double> &matrix,
                               const std::vector<GlobalIndex> &numbers) const
  {
    std::vector<double> entries(n * n);
    assemble_entries(matrix, numbers,
                     [&](const std::vector<GlobalIndex> &rows, const double *entry) {
                       for (const GlobalIndex row : rows)
                         for (const GlobalIndex column : rows)
                           entries[row * n + column] += *entry++;
                     });
    return entries;
  }

  std::shared_ptr<const FunctionSpace> space;
  Size n, first_row = 0;
  bool on_several_ranks = false;
  /// [column][this rank's row]
  Buffer<double> inverse;
  Buffer<Index> positions;
  Buffer<double> whole_rhs;
};
} // namespace

template <typename Number>
std::unique_ptr<LinearMap<Number>> make_dense_solver(const MatrixFreeOperator<double> &matrix)
{
  constexpr GlobalIndex limit = 20000;
  require(matrix.space->restriction.n_unknowns <= limit, "The coarsest level has ",
          matrix.space->restriction.n_unknowns, " unknowns, but the dense solver takes at most ",
          limit, ". Use AMG.");
  return std::make_unique<DenseSolver<Number>>(matrix);
}

template std::unique_ptr<LinearMap<float>> make_dense_solver(const MatrixFreeOperator<double> &);
template std::unique_ptr<LinearMap<double>> make_dense_solver(const MatrixFreeOperator<double> &);
} // namespace lobatto::internal
