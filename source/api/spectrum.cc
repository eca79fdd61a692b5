#include <lobatto/spectrum.h>

#include <lobatto/operator.h>
#include <lobatto/sparse_matrix.h>

#include "api/arguments.h"
#include "operators/matrix_free_operator.h"
#include "solvers/lanczos.h"
#include "sparse/assembled_matrix.h"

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

  Buffer<Number> start = system->range->template allocate<Number>();
  system->fill_start_vector(start.data());
  UserPreconditioner<Number> inverse(system->range, preconditioner);
  const std::vector<double> values = ritz_values<Number>(*system, inverse, start.data(), n_steps);
  require(!values.empty(), "The matrix has no spectrum to estimate: it has no free DoF.");
  return {values.front(), values.back()};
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
