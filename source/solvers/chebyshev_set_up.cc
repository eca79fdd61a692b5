#include "solvers/chebyshev_set_up.h"

#include "algebra/sums.h"
#include "backend/elementwise/solver_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "base/phases.h"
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
std::unique_ptr<DiagonalMap<Number>> invert_diagonal(const SystemMatrix<Number> &matrix,
                                                     Buffer<Number> diagonal)
{
  const double n_bad = sum_over(*matrix.range, InvertDiagonal<Number>{{}, diagonal.data()});
  require(n_bad == 0, "The operator is not positive definite: ", std::llround(n_bad),
          " diagonal entries are negative, zero or not finite. If it is negative definite, change "
          "its sign. Physics with a pressure must declare saddle_point.");
  return std::make_unique<DiagonalMap<Number>>(matrix.range, std::move(diagonal));
}

double smoothing_bound(const double ritz_value)
{
  // D⁻¹A has a unit diagonal, so an eigenvalue of at least 1.
  constexpr double safety_factor = 1.1;
  return safety_factor * std::max(1., ritz_value);
}

template <typename Number>
std::vector<double> ritz_values_from_noise(SystemMatrix<Number> &matrix, LinearMap<Number> &inner,
                                           const DiagonalMap<Number> &jacobi,
                                           const unsigned int n_steps)
{
  const PhaseScope phase(Phase::eigenvalues);
  const VectorLayout &layout = *matrix.range;
  Buffer<Number> start = layout.allocate<Number>();
  // Scaling by D^½ excites all modes alike, however the coefficient jumps.
  matrix.fill_start_vector(start.data());
  for_each(layout.backend(), start.size(),
           DivideByRoot<Number>{start.data(), jacobi.entries.data()});
  return ritz_values<Number>(matrix, inner, start.data(), n_steps);
}

template <typename Number>
double smoothing_bound(SystemMatrix<Number> &matrix, LinearMap<Number> &inner,
                       const DiagonalMap<Number> &jacobi, const ChebyshevData &options)
{
  if (options.max_eigenvalue > 0)
    return options.max_eigenvalue;
  const std::vector<double> ritz =
      ritz_values_from_noise(matrix, inner, jacobi, options.n_lanczos_steps);
  if (!ritz.empty() && ritz.front() < -1e-4 * std::abs(ritz.back()))
    fail("The operator is not positive definite: D⁻¹A has an eigenvalue of at most ", ritz.front(),
         ".");
  return smoothing_bound(ritz.empty() ? 1 : ritz.back());
}

template <typename Number>
std::unique_ptr<ChebyshevSmoother<Number>>
make_chebyshev(std::shared_ptr<LinearMap<Number>> matrix, std::unique_ptr<LinearMap<Number>> inner,
               const ChebyshevData &options, const double high)
{
  const double low = options.kind == ChebyshevData::Kind::fourth ? 0
                     : options.min_eigenvalue > 0                ? options.min_eigenvalue
                                                                 : high / options.smoothing_range;
  require(low < high, "The Chebyshev iteration's min_eigenvalue, ", low,
          ", is not below the upper bound, ", high, ".");
  return std::make_unique<ChebyshevSmoother<Number>>(
      std::move(matrix), std::move(inner), options.kind, options.degree, std::pair(low, high));
}

template <typename Number>
std::unique_ptr<ChebyshevSmoother<Number>>
make_jacobi_chebyshev(const std::shared_ptr<SystemMatrix<Number>> &matrix,
                      const ChebyshevData &options)
{
  std::unique_ptr<DiagonalMap<Number>> jacobi = invert_diagonal(*matrix, matrix->diagonal());
  const double high = smoothing_bound(*matrix, *jacobi, *jacobi, options);
  return make_chebyshev<Number>(matrix, std::move(jacobi), options, high);
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template std::unique_ptr<DiagonalMap<Number>> invert_diagonal(const SystemMatrix<Number> &,      \
                                                                Buffer<Number>);                   \
  template std::vector<double> ritz_values_from_noise(SystemMatrix<Number> &, LinearMap<Number> &, \
                                                      const DiagonalMap<Number> &, unsigned int);  \
  template double smoothing_bound(SystemMatrix<Number> &, LinearMap<Number> &,                     \
                                  const DiagonalMap<Number> &, const ChebyshevData &);             \
  template std::unique_ptr<ChebyshevSmoother<Number>> make_chebyshev(                              \
      std::shared_ptr<LinearMap<Number>>, std::unique_ptr<LinearMap<Number>>,                      \
      const ChebyshevData &, double);                                                              \
  template std::unique_ptr<ChebyshevSmoother<Number>> make_jacobi_chebyshev(                       \
      const std::shared_ptr<SystemMatrix<Number>> &, const ChebyshevData &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
