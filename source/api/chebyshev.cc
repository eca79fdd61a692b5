#include <lobatto/chebyshev.h>

#include <lobatto/operator.h>
#include <lobatto/sparse_matrix.h>

#include "api/arguments.h"
#include "operators/matrix_free_operator.h"
#include "solvers/chebyshev_set_up.h"
#include "sparse/assembled_matrix.h"

namespace lobatto
{
using namespace internal;

/// The smoother outside a V-cycle, where the result must be in the user's vector.
template <typename Number>
class internal::StandaloneChebyshev
{
public:
  StandaloneChebyshev(std::shared_ptr<SystemMatrix<Number>> matrix, const ChebyshevData &options)
      : matrix(std::move(matrix)), options(options)
  {
    update();
  }

  void update()
  {
    require_valid(options);
    matrix->require_symmetric("The Chebyshev iteration");
    smoother = make_jacobi_chebyshev(matrix, options);
  }

  void iterate(Number *dst, const Number *rhs, const bool from_zero)
  {
    const VectorLayout &layout = *matrix->range;
    if (!spare)
      spare = layout.allocate<Number>();
    Iterates<Number> x{dst, spare->data()};
    // Starting in the right array saves the copy.
    if (from_zero && options.degree % 2 == 0)
      x.swap();
    smoother->smooth(x, rhs, from_zero);
    if (x.current != dst)
      layout.backend().copy(dst, x.current, sizeof(Number) * layout.n_owned);
  }

  const std::shared_ptr<SystemMatrix<Number>> matrix;
  std::unique_ptr<ChebyshevSmoother<Number>> smoother;

private:
  ChebyshevData options;
  std::optional<Buffer<Number>> spare;
};

template <typename Number>
void Chebyshev<Number>::set_up(const Operator<Number> &matrix, const AdditionalData &data)
{
  shared = std::make_shared<StandaloneChebyshev<Number>>(Access::system_matrix(matrix), data);
  input = output = Vector<Number>();
}

template <typename Number>
void Chebyshev<Number>::set_up(const SparseMatrix<Number> &matrix, const AdditionalData &data)
{
  shared = std::make_shared<StandaloneChebyshev<Number>>(Access::system_matrix(matrix), data);
  input = output = Vector<Number>();
}

template <typename Number>
void Chebyshev<Number>::clear()
{
  shared.reset();
  input = output = Vector<Number>();
}

template <typename Number>
StandaloneChebyshev<Number> &Chebyshev<Number>::iteration() const
{
  require(shared != nullptr, "The Chebyshev iteration is empty. Call initialize first.");
  return *shared;
}

template <typename Number>
const std::shared_ptr<const VectorLayout> &Chebyshev<Number>::layout() const
{
  return iteration().matrix->range;
}

template <typename Number>
void Chebyshev<Number>::update()
{
  iteration().update();
}

template <typename Number>
std::pair<double, double> Chebyshev<Number>::eigenvalue_bounds() const
{
  return iteration().smoother->interval;
}

template <typename Number>
typename Chebyshev<Number>::size_type Chebyshev<Number>::m() const
{
  return shared ? layout()->size : 0;
}

template <typename Number>
typename Chebyshev<Number>::size_type Chebyshev<Number>::n() const
{
  return m();
}

template <typename Number>
void Chebyshev<Number>::vmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_operands(*layout(), dst, src);
  shared->iterate(dst.data(), src.data(), true);
}

template <typename Number>
void Chebyshev<Number>::step(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_operands(*layout(), dst, src);
  shared->iterate(dst.data(), src.data(), false);
}

template class Chebyshev<float>;
template class Chebyshev<double>;
} // namespace lobatto
