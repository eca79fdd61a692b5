#include "solvers/equilibration.h"

#include "backend/elementwise/sparse_entries.h"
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
        fail("The matrix cannot be equilibrated: entry (", list_owned(*pattern.range)[row], ", ",
             column, ") is ", value, ".");
    });
  });
}
} // namespace

template <typename Number>
void find_jacobi_factors(AssembledMatrix<Number> &matrix, Number *factors)
{
  matrix.require_square("Jacobi scaling");
  require_finite_entries(matrix);
  const VectorLayout &layout = *matrix.layout();
  Backend &backend = layout.backend();
  layout.communicator.agree([&] {
    Buffer<Number> diagonal(backend, layout.n_owned);
    matrix.compute_diagonal(diagonal.data());
    for_each(backend, layout.n_owned, Fill<Number>{factors, 1});
    const auto [deviation, has_zero] = reduce(
        backend, layout.n_owned, sparse::DivideByRoots<Number>{{}, factors, diagonal.data()});
    if (has_zero > 0) {
      const std::vector<Number> host = diagonal.download();
      const GlobalIndex row =
          list_owned(layout)[std::find(host.begin(), host.end(), 0) - host.begin()];
      fail("Jacobi scaling needs a diagonal without zeros, but entry (", row, ", ", row,
           ") is zero. Ruiz's iteration does not need one.");
    }
  });
}

template <typename Number>
void find_ruiz_factors(AssembledMatrix<Number> &matrix, Number *left, Number *right,
                       const double tolerance, const unsigned int max_steps)
{
  require(tolerance >= 0, "The tolerance is ", tolerance, ", but must be 0 or more.");
  require_finite_entries(matrix);
  Backend &backend = matrix.pattern->backend();
  const Communicator &communicator = matrix.pattern->communicator();
  const Index m = matrix.pattern->range->n_owned, n = matrix.pattern->domain->n_owned;
  Buffer<Number> row_maxima, column_maxima;
  communicator.agree([&] {
    row_maxima = Buffer<Number>(backend, m);
    column_maxima = Buffer<Number>(backend, n);
  });

  using Divide = sparse::DivideByRoots<Number>;
  for_each(backend, m, Fill<Number>{left, 1});
  for_each(backend, n, Fill<Number>{right, 1});
  for (unsigned int step = 0; step < max_steps; ++step) {
    matrix.find_maxima(left, right, row_maxima.data(), column_maxima.data());
    const double deviation =
        std::max(reduce(backend, m, Divide{{}, left, row_maxima.data()})[0],
                 reduce(backend, n, Divide{{}, right, column_maxima.data()})[0]);
    if (communicator.max(deviation) <= tolerance)
      break;
  }
  require(!communicator.any(!is_finite(backend, left, m) || !is_finite(backend, right, n)),
          "The matrix cannot be equilibrated: a factor is too large for the number type.");
}

template void find_jacobi_factors(AssembledMatrix<float> &, float *);
template void find_jacobi_factors(AssembledMatrix<double> &, double *);
template void find_ruiz_factors(AssembledMatrix<float> &, float *, float *, double, unsigned int);
template void find_ruiz_factors(AssembledMatrix<double> &, double *, double *, double,
                                unsigned int);
} // namespace lobatto::internal
