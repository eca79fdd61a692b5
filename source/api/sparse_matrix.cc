#include <lobatto/sparse_matrix.h>

#include "api/arguments.h"
#include "sparse/equilibration.h"

namespace lobatto
{
using namespace internal;

template <typename Number>
SparseMatrix<Number>::SparseMatrix(const SparseMatrix &other) : Subscriptor()
{
  *this = other;
}

template <typename Number>
SparseMatrix<Number> &SparseMatrix<Number>::operator=(const SparseMatrix &other)
{
  if (this != &other) {
    SparseMatrix copy;
    if (other.shared)
      other.scale_into(copy, nullptr, nullptr);
    *this = std::move(copy);
  }
  return *this;
}

template <typename Number>
AssembledMatrix<Number> &SparseMatrix<Number>::assembled() const
{
  require(shared != nullptr, "The SparseMatrix is empty. Construct it from a matrix or arrays.");
  return *shared;
}

template <typename Number>
const std::shared_ptr<AssembledMatrix<Number>> &SparseMatrix<Number>::system_matrix() const
{
  assembled().require_square("A solver");
  return shared;
}

template <typename Number>
Device SparseMatrix<Number>::device() const
{
  return Access::device(range_layout()->device, range_layout()->communicator.crew());
}

template <typename Number>
SparseMatrixData SparseMatrix<Number>::block_shape() const
{
  return {assembled().pattern->height, assembled().pattern->width};
}

template <typename Number>
auto SparseMatrix<Number>::range_layout() const -> const Layout &
{
  return assembled().pattern->range;
}

template <typename Number>
auto SparseMatrix<Number>::domain_layout() const -> const Layout &
{
  return assembled().pattern->domain;
}

template <typename Number>
auto SparseMatrix<Number>::square_layout() const -> const Layout &
{
  assembled().require_square("initialize_dof_vector");
  return range_layout();
}

template <typename Number>
auto SparseMatrix<Number>::m() const -> size_type
{
  return shared ? range_layout()->size : 0;
}

template <typename Number>
auto SparseMatrix<Number>::n() const -> size_type
{
  return shared ? domain_layout()->size : 0;
}

template <typename Number>
std::size_t SparseMatrix<Number>::n_nonzero_elements() const
{
  return shared ? shared->pattern->n_global_values : 0;
}

template <typename Number>
void SparseMatrix<Number>::vmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_layout(src, *domain_layout(), "source vector");
  require_layout(dst, *range_layout(), "destination vector");
  require(&dst != &src, "The source and the destination of vmult are the same vector.");
  assembled().multiply(dst.data(), src.data());
}

template <typename Number>
void SparseMatrix<Number>::Tvmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_layout(src, *range_layout(), "source vector");
  require_layout(dst, *domain_layout(), "destination vector");
  require(&dst != &src, "The source and the destination of Tvmult are the same vector.");
  assembled().multiply_transposed(dst.data(), src.data());
}

template <typename Number>
void SparseMatrix<Number>::scale_into(SparseMatrix &result, const Vector<Number> *left,
                                      const Vector<Number> *right) const
{
  const auto entries = [](const Vector<Number> *factors, const Layout &layout, const char *role) {
    if (factors == nullptr)
      return std::optional<const Number *>();
    require_layout(*factors, *layout, role);
    return std::optional(factors->data());
  };
  const auto row_factors = entries(left, range_layout(), "vector of row factors");
  const auto column_factors = entries(right, domain_layout(), "vector of column factors");
  const auto &pattern = assembled().pattern;
  if (!result.shared)
    result.shared = std::make_shared<AssembledMatrix<Number>>(pattern);
  require(result.shared->pattern->fingerprint == pattern->fingerprint &&
              &result.shared->pattern->backend() == &pattern->backend(),
          "The matrix that is written has another pattern or device than the one that is read.");
  shared->scale(*result.shared, row_factors, column_factors);
}

template <typename Number>
ScalingFactors<Number> SparseMatrix<Number>::equilibrate(const EquilibrationData &data)
{
  ScalingFactors<Number> factors;
  initialize_range_vector(factors.left);
  if (data.method == EquilibrationData::Method::jacobi) {
    find_jacobi_factors(assembled(), factors.left.data());
    factors.right = factors.left;
  } else {
    initialize_domain_vector(factors.right);
    const Norm norm = data.method == EquilibrationData::Method::ruiz ? Norm::largest : Norm::sum;
    find_ruiz_factors(assembled(), factors.left.data(), factors.right.data(), norm, data.tolerance,
                      data.max_steps);
  }
  scale(factors.left, factors.right);
  return factors;
}

template class SparseMatrix<float>;
template class SparseMatrix<double>;
} // namespace lobatto
