#include "solvers/chebyshev.h"

#include "backend/elementwise/solver_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"

namespace lobatto::internal
{
template <typename Number>
ChebyshevSmoother<Number>::ChebyshevSmoother(std::shared_ptr<LinearMap<Number>> system,
                                             std::unique_ptr<LinearMap<Number>> preconditioner,
                                             const ChebyshevData::Kind kind,
                                             const unsigned int degree,
                                             const std::pair<double, double> interval)
    : interval(interval), matrix(std::move(system)), inner(std::move(preconditioner)),
      diagonal(dynamic_cast<const DiagonalMap<Number> *>(inner.get())),
      scaled(dynamic_cast<ScaledMap<Number> *>(inner.get())),
      steps(chebyshev_steps(kind, degree, interval))
{
  if (diagonal == nullptr)
    residual = matrix->range->template allocate<Number>();
  if (diagonal == nullptr && scaled == nullptr)
    correction = matrix->range->template allocate<Number>();
}

template <typename Number>
void ChebyshevSmoother<Number>::smooth(Iterates<Number> &x, const Number *rhs, const bool from_zero)
{
  if (from_zero)
    start_from_zero(x.current, rhs);
  const Size first = from_zero ? 1 : 0;
  for (Size k = first; k < steps.size(); ++k) {
    advance({x.spare, rhs, nullptr, Number(steps[k].size), Number(steps[k].momentum), k == first},
            x.current);
    x.swap();
  }
}

/// x = size P rhs
template <typename Number>
void ChebyshevSmoother<Number>::start_from_zero(Number *x, const Number *rhs)
{
  const VectorLayout &layout = *matrix->range;
  const auto size = Number(steps[0].size);
  if (diagonal != nullptr)
    return for_each(layout.backend(), layout.n_owned,
                    Multiply<Number>{x, rhs, diagonal->entries.data(), size});
  if (scaled != nullptr)
    for_each(layout.backend(), layout.n_owned,
             Multiply<Number>{residual.data(), rhs, scaled->before, 1});
  correct({x, nullptr, nullptr, size}, nullptr, rhs);
}

/// One `ChebyshevStep`, into `update.out`.
template <typename Number>
void ChebyshevSmoother<Number>::advance(Update<Number> update, const Number *x)
{
  if (diagonal != nullptr) {
    update.inverse_diagonal = diagonal->entries.data();
    update.is_jacobi = diagonal->is_jacobi;
    return matrix->multiply_and_update(update, x);
  }
  // A momentum of -1 cancels x, which leaves the scaled residual.
  matrix->multiply_and_update(
      {residual.data(), update.rhs, scaled != nullptr ? scaled->before : nullptr, 1, -1}, x);
  correct(update, x, residual.data());
}

/// Completes a step. A scaled map finds its input in `residual`, and any other in `unscaled`.
template <typename Number>
void ChebyshevSmoother<Number>::correct(const Update<Number> &update, const Number *x,
                                        const Number *unscaled)
{
  UpdateWithCorrection<Number> pass{update, x, correction.data(), nullptr};
  if (scaled != nullptr) {
    pass.correction = scaled->multiply_core(residual.data());
    pass.weights = scaled->after;
  } else
    inner->multiply(correction.data(), unscaled);
  for_each(matrix->range->backend(), residual.size(), pass);
}

template class ChebyshevSmoother<float>;
template class ChebyshevSmoother<double>;
} // namespace lobatto::internal
