#include <lobatto/spectrum.h>

#include <lobatto/operator.h>
#include <lobatto/sparse_matrix.h>

#include "algebra/norms.h"
#include "api/arguments.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "operators/matrix_free_operator.h"
#include "solvers/lanczos.h"
#include "sparse/symmetry.h"

#include <limits>

namespace lobatto
{
using namespace internal;

namespace
{
template <typename Number>
using VectorMap = std::function<void(Vector<Number> &, const Vector<Number> &)>;

template <typename Number>
class UserPreconditioner final : public LinearMap<Number>
{
public:
  UserPreconditioner(const Layout &layout, const VectorMap<Number> &vmult)
      : LinearMap<Number>(layout, layout), vmult(vmult)
  {
    Access::allocate(input, layout);
    Access::allocate(output, layout);
  }

  void multiply(Number *dst, const Number *x) override
  {
    Backend &backend = this->range->backend();
    backend.copy(input.data(), x, input.memory_consumption());
    vmult(output, input);
    require_layout(output, *this->range, "result of the preconditioner");
    backend.copy(dst, output.data(), output.memory_consumption());
  }

private:
  const VectorMap<Number> &vmult;
  Vector<Number> input, output;
};

/// A map times the power of two that brings its first result near 1. Lanczos squares what it gets.
template <typename Number>
class NormalisedMap final : public LinearMap<Number>
{
public:
  explicit NormalisedMap(LinearMap<Number> &map)
      : LinearMap<Number>(map.range, map.domain), map(map)
  {
  }

  void multiply(Number *dst, const Number *x) override
  {
    const VectorLayout &layout = *this->range;
    map.multiply(dst, x);
    if (factor == 0)
      factor = normalising_factor(largest_entry(layout, dst));
    for_each(layout.backend(), layout.n_owned, ScaledCopy<Number, Number>{dst, dst, factor});
  }

  double factor = 0;

private:
  LinearMap<Number> &map;
};
} // namespace

double Spectrum::condition_number() const
{
  if (min_eigenvalue > 0)
    return max_eigenvalue / min_eigenvalue;
  return max_eigenvalue < 0 ? min_eigenvalue / max_eigenvalue
                            : std::numeric_limits<double>::infinity();
}

template <typename Matrix, typename AnyVector>
Spectrum
Spectrum::estimate(const Matrix &matrix,
                   const std::function<void(AnyVector &, const AnyVector &)> &preconditioner,
                   const unsigned int n_steps)
{
  using Number = typename Matrix::value_type;
  require(n_steps > 0, "estimate_spectrum needs n_steps of 1 or more.");
  const std::shared_ptr<SystemMatrix<Number>> system = Access::system_matrix(matrix);
  system->require_symmetric("estimate_spectrum");
  if constexpr (std::is_same_v<Matrix, SparseMatrix<Number>>)
    require_symmetric_entries(*Access::shared(matrix), "estimate_spectrum");

  Buffer<Number> start = system->range->template allocate<Number>();
  system->fill_start_vector(start.data());
  UserPreconditioner<Number> inverse(system->range, preconditioner);
  NormalisedMap<Number> A(*system), P(inverse);
  const std::vector<double> values = ritz_values<Number>(A, P, start.data(), n_steps);
  require(!values.empty(), "The matrix has no spectrum to estimate: it has no free DoF.");
  const int exponent = -std::ilogb(A.factor) - std::ilogb(P.factor);
  return {std::ldexp(values.front(), exponent), std::ldexp(values.back(), exponent)};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOBATTO_INSTANTIATE(Matrix)                                                                \
  template Spectrum Spectrum::estimate(const Matrix &, const VectorMap<Matrix::value_type> &,      \
                                       unsigned int);
// NOLINTEND(bugprone-macro-parentheses)

LOBATTO_INSTANTIATE(Operator<float>)
LOBATTO_INSTANTIATE(Operator<double>)
LOBATTO_INSTANTIATE(SparseMatrix<float>)
LOBATTO_INSTANTIATE(SparseMatrix<double>)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto
