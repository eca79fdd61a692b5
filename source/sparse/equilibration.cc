#include "sparse/equilibration.h"

#include "backend/elementwise/on_demand/sparse_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"

#include <cmath>

namespace lobatto::internal
{
namespace
{
template <typename Number>
bool is_finite(Backend &backend, const Number *entries, const Size n)
{
  return std::isfinite(reduce(backend, n, LargestMagnitude<Number>{{}, entries})[0]);
}

template <typename Number>
void require_finite_entries(const AssembledMatrix<Number> &matrix)
{
  const SparsePattern &pattern = *matrix.pattern;
  pattern.communicator().agree([&] {
    if (is_finite(pattern.backend(), matrix.values.data(), matrix.values.size()))
      return;
    visit_entries(matrix.download(), [&](const Size row, const Size column, const Number value) {
      if (!std::isfinite(value))
        fail("The matrix cannot be equilibrated: entry (", pattern.range->owned[row], ", ", column,
             ") is ", value, ".");
    });
  });
}
} // namespace

template <typename Number>
void find_jacobi_factors(AssembledMatrix<Number> &matrix, Number *factors)
{
  matrix.require_square("Jacobi scaling");
  require_finite_entries(matrix);
  const VectorLayout &layout = *matrix.range;
  Backend &backend = layout.backend();
  layout.communicator.agree([&] {
    Buffer<Number> diagonal(backend, layout.n_owned);
    matrix.compute_diagonal(diagonal.data());
    for_each(backend, layout.n_owned, Fill<Number>{factors, 1});
    const auto [deviation, has_zero] = reduce(
        backend, layout.n_owned, sparse::DivideByRoots<Number>{{}, factors, diagonal.data()});
    if (has_zero > 0) {
      const std::vector<Number> host = diagonal.download();
      const GlobalIndex row = layout.owned[std::find(host.begin(), host.end(), 0) - host.begin()];
      fail("Jacobi scaling needs a diagonal without zeros, but entry (", row, ", ", row,
           ") is zero. Ruiz's iteration does not need one.");
    }
  });
}

template <typename Number>
void find_ruiz_factors(AssembledMatrix<Number> &matrix, Number *left, Number *right,
                       const Norm norm, const double tolerance, const unsigned int max_steps)
{
  require(tolerance >= 0, "The tolerance is ", tolerance, ", but must be 0 or more.");
  if (norm == Norm::sum)
    matrix.require_square("Ruiz's iteration on sums");
  require_finite_entries(matrix);
  Backend &backend = matrix.pattern->backend();
  const Communicator &communicator = matrix.pattern->communicator();
  const Index m = matrix.pattern->range->n_owned, n = matrix.pattern->domain->n_owned;
  Buffer<Number> row_norms, column_norms;
  communicator.agree([&] {
    row_norms = Buffer<Number>(backend, m);
    column_norms = Buffer<Number>(backend, n);
  });

  const auto iterate = [&](const Norm step_norm) {
    using Divide = sparse::DivideByRoots<Number>;
    for (unsigned int step = 0; step < max_steps; ++step) {
      matrix.find_norms(step_norm, left, right, row_norms.data(), column_norms.data());
      const double deviation =
          std::max(reduce(backend, m, Divide{{}, left, row_norms.data()})[0],
                   reduce(backend, n, Divide{{}, right, column_norms.data()})[0]);
      if (communicator.max(deviation) <= tolerance)
        return;
    }
  };
  for_each(backend, m, Fill<Number>{left, 1});
  for_each(backend, n, Fill<Number>{right, 1});
  iterate(Norm::largest);
  if (norm == Norm::sum)
    iterate(Norm::sum);
  require(!communicator.any(!is_finite(backend, left, m) || !is_finite(backend, right, n)),
          "The matrix cannot be equilibrated: a factor is too large for the number type.");
}

template void find_jacobi_factors(AssembledMatrix<float> &, float *);
template void find_jacobi_factors(AssembledMatrix<double> &, double *);
template void find_ruiz_factors(AssembledMatrix<float> &, float *, float *, Norm, double,
                                unsigned int);
template void find_ruiz_factors(AssembledMatrix<double> &, double *, double *, Norm, double,
                                unsigned int);
} // namespace lobatto::internal
