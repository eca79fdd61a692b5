#include <lobatto/spectrum.h>

#include <lobatto/operator.h>
#include <lobatto/sparse_matrix.h>

#include "base/fail.h"
#include "solvers/lanczos.h"
#include "solvers/linear_map.h"

#include <limits>

namespace lobatto
{
double Spectrum::condition_number() const
{
  if (min_eigenvalue > 0)
    return max_eigenvalue / min_eigenvalue;
  return max_eigenvalue < 0 ? min_eigenvalue / max_eigenvalue
                            : std::numeric_limits<double>::infinity();
}

namespace internal
{
template <typename Matrix>
Spectrum lanczos_spectrum(const Matrix &matrix, const MapOnVectorsOf<Matrix> &preconditioner,
                          const unsigned int n_steps)
{
  using Number = typename Matrix::value_type;
  require(n_steps > 0, "estimate_spectrum needs n_steps of 1 or more.");
  const std::shared_ptr<LinearMap<Number>> map = matrix.implementation();
  map->require_symmetric("estimate_spectrum");
  Backend &backend = map->layout()->backend();

  Vector<Number> start, input, output;
  for (Vector<Number> *vector : {&start, &input, &output})
    vector->reinit(map->layout());
  map->fill_start_vector(start.data());
  const auto multiply = [&](Number *dst, const Number *src) { map->multiply(dst, src); };
  const auto precondition = [&](Number *dst, const Number *src) {
    backend.copy(input.data(), src, input.memory_consumption());
    preconditioner(output, input);
    require_layout(output.layout().get(), *map->layout(), "result of the preconditioner");
    backend.copy(dst, output.data(), output.memory_consumption());
  };
  const std::vector<double> values =
      ritz_values<Number>(map->layout(), multiply, precondition, start.data(), n_steps);
  require(!values.empty(), "The matrix has no spectrum to estimate: it has no free DoF.");
  return {values.front(), values.back()};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOBATTO_INSTANTIATE(Matrix)                                                                \
  template Spectrum lanczos_spectrum(const Matrix &, const MapOnVectorsOf<Matrix> &, unsigned int);
// NOLINTEND(bugprone-macro-parentheses)

LOBATTO_INSTANTIATE(Operator<float>)
LOBATTO_INSTANTIATE(Operator<double>)
LOBATTO_INSTANTIATE(SparseMatrix<float>)
LOBATTO_INSTANTIATE(SparseMatrix<double>)
} // namespace internal
} // namespace lobatto
