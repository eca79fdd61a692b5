#include "solvers/chebyshev_iteration.h"

#include "backend/elementwise/solver_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "solvers/lanczos.h"

#include <cmath>

namespace lobatto::internal
{
void require_valid(const ChebyshevData &options)
{
  require(options.degree > 0, "The degree of the Chebyshev iteration must be at least 1.");
  require(std::isfinite(options.max_eigenvalue) && options.max_eigenvalue >= 0 &&
              options.min_eigenvalue >= 0,
          "The Chebyshev iteration's eigenvalue bounds must be finite and not negative.");
  require(options.max_eigenvalue > 0 || options.n_lanczos_steps > 0,
          "The Chebyshev iteration needs max_eigenvalue, or at least one Lanczos step.");
  require(options.smoothing_range > 1, "The Chebyshev iteration's smoothing_range must exceed 1.");
  require(options.kind == ChebyshevData::Kind::first ||
              (options.min_eigenvalue == 0 &&
               options.smoothing_range == ChebyshevData().smoothing_range),
          "The Chebyshev iteration of the fourth kind has no lower bound. To use min_eigenvalue or "
          "smoothing_range, set kind to first.");
}

template <typename Number>
ChebyshevIteration<Number>::ChebyshevIteration(std::shared_ptr<LinearMap<Number>> matrix,
                                               const ChebyshevData &options)
    : shared_matrix(std::move(matrix)), options(options)
{
  require_valid(options);
  update();
}

template <typename Number>
double
ChebyshevIteration<Number>::estimate_upper_bound(const Buffer<Number> &new_inverse_diagonal) const
{
  const VectorLayout &layout = *matrix().layout();
  Backend &backend = layout.backend();
  auto start =
      layout.communicator.agree_on([&] { return Buffer<Number>(backend, layout.n_owned); });
  // Scaling by D^½ excites all modes alike, however the coefficient jumps.
  matrix().fill_start_vector(start.data());
  for_each(backend, start.size(), DivideByRoot<Number>{start.data(), new_inverse_diagonal.data()});

  const std::vector<double> ritz = ritz_values<Number>(
      matrix().layout(), [&](Number *dst, const Number *src) { matrix().multiply(dst, src); },
      [&](Number *dst, const Number *src) {
        for_each(backend, start.size(), Multiply<Number>{dst, src, new_inverse_diagonal.data(), 1});
      },
      start.data(), options.n_lanczos_steps);
  if (!ritz.empty() && ritz.front() < -1e-4 * std::abs(ritz.back()))
    fail("The operator is not positive definite: D⁻¹A has an eigenvalue of at most ", ritz.front(),
         ".");
  // D⁻¹A has a unit diagonal, so an eigenvalue of at least 1.
  constexpr double safety_factor = 1.1;
  return safety_factor * std::max(1., ritz.empty() ? 1 : ritz.back());
}

template <typename Number>
void ChebyshevIteration<Number>::update()
{
  matrix().require_symmetric("The Chebyshev iteration");
  const VectorLayout &layout = *matrix().layout();
  auto diagonal = layout.communicator.agree_on(
      [&] { return Buffer<Number>(layout.backend(), layout.n_owned); });
  matrix().compute_diagonal(diagonal.data());
  const double n_bad = layout.communicator.sum(
      reduce(layout.backend(), diagonal.size(), InvertDiagonal<Number>{{}, diagonal.data()})[0]);
  require(n_bad == 0, "The operator is not positive definite: ", std::llround(n_bad),
          " diagonal entries are negative, zero or not finite. If it is negative definite, change "
          "its sign.");

  const double high =
      options.max_eigenvalue > 0 ? options.max_eigenvalue : estimate_upper_bound(diagonal);
  const bool fourth_kind = options.kind == ChebyshevData::Kind::fourth;
  const double low = fourth_kind                  ? 0
                     : options.min_eigenvalue > 0 ? options.min_eigenvalue
                                                  : high / options.smoothing_range;
  require(low < high, "The Chebyshev iteration's min_eigenvalue, ", low,
          ", is not below the upper bound, ", high, ".");
  interval = {low, high};
  inverse_diagonal = std::move(diagonal);

  steps.clear();
  const double centre = (high + low) / 2, radius = (high - low) / 2;
  double rho = radius / centre;
  for (unsigned int k = 0; k < options.degree; ++k)
    if (fourth_kind)
      steps.push_back(
          {k == 0 ? 0 : (2. * k - 1) / (2 * k + 3), (8. * k + 4) / ((2 * k + 3) * high)});
    else if (k == 0)
      steps.push_back({0, 1 / centre});
    else {
      const double next_rho = 1 / (2 * centre / radius - rho);
      steps.push_back({next_rho * rho, 2 * next_rho / radius});
      rho = next_rho;
    }
}

template <typename Number>
void ChebyshevIteration<Number>::iterate(Number *&x, Number *&spare, const Number *rhs,
                                         const bool from_zero) const
{
  if (from_zero)
    for_each(matrix().layout()->backend(), inverse_diagonal.size(),
             Multiply<Number>{x, rhs, inverse_diagonal.data(), Number(steps[0].size)});
  const Size first = from_zero ? 1 : 0;
  for (Size k = first; k < steps.size(); ++k) {
    matrix().multiply_and_update({spare, rhs, inverse_diagonal.data(), Number(steps[k].size),
                                  Number(steps[k].momentum), k == first},
                                 x);
    std::swap(x, spare);
  }
}

template <typename Number>
void ChebyshevIteration<Number>::iterate_in_place(Number *x, const Number *rhs,
                                                  const bool from_zero)
{
  const VectorLayout &layout = *matrix().layout();
  if (!own_spare)
    own_spare = layout.communicator.agree_on(
        [&] { return Buffer<Number>(layout.backend(), layout.n_owned); });
  Number *result = x, *spare = own_spare->data();
  if (from_zero && steps.size() % 2 == 0)
    std::swap(result, spare);
  iterate(result, spare, rhs, from_zero);
  if (result != x)
    layout.backend().copy(x, result, sizeof(Number) * layout.n_owned);
}

template class ChebyshevIteration<float>;
template class ChebyshevIteration<double>;
} // namespace lobatto::internal
