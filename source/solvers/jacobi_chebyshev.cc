#include "solvers/jacobi_chebyshev.h"

#include "backend/elementwise/solver_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "base/phases.h"
#include "solvers/lanczos.h"

#include <cmath>

namespace lobatto::internal
{
namespace
{
template <typename Number>
std::unique_ptr<DiagonalMap<Number>> invert_diagonal(SystemMatrix<Number> &matrix,
                                                     Buffer<Number> entries)
{
  const VectorLayout &layout = *matrix.range;
  const double n_bad = layout.communicator.sum(
      reduce(layout.backend(), entries.size(), InvertDiagonal<Number>{{}, entries.data()})[0]);
  require(n_bad == 0, "The operator is not positive definite: ", std::llround(n_bad),
          " diagonal entries are negative, zero or not finite. If it is negative definite, change "
          "its sign.");
  return std::make_unique<DiagonalMap<Number>>(matrix.range, std::move(entries));
}

template <typename Number>
double largest_ritz_value(SystemMatrix<Number> &matrix, DiagonalMap<Number> &jacobi,
                          const unsigned int n_steps)
{
  const VectorLayout &layout = *matrix.range;
  Buffer<Number> start = layout.allocate<Number>();
  // Scaling by D^½ excites all modes alike, however the coefficient jumps.
  matrix.fill_start_vector(start.data());
  for_each(layout.backend(), start.size(),
           DivideByRoot<Number>{start.data(), jacobi.entries.data()});

  const std::vector<double> ritz = ritz_values<Number>(matrix, jacobi, start.data(), n_steps);
  if (!ritz.empty() && ritz.front() < -1e-4 * std::abs(ritz.back()))
    fail("The operator is not positive definite: D⁻¹A has an eigenvalue of at most ", ritz.front(),
         ".");
  return ritz.empty() ? 1 : ritz.back();
}
} // namespace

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
std::unique_ptr<ChebyshevSmoother<Number>>
make_jacobi_chebyshev(const std::shared_ptr<SystemMatrix<Number>> &matrix, Buffer<Number> diagonal,
                      const ChebyshevData &options,
                      const std::function<std::optional<double>()> &short_cut)
{
  std::unique_ptr<DiagonalMap<Number>> jacobi = invert_diagonal(*matrix, std::move(diagonal));
  double high = options.max_eigenvalue;
  if (high == 0) {
    const PhaseScope phase(Phase::eigenvalues);
    const std::optional<double> known = short_cut ? short_cut() : std::nullopt;
    // D⁻¹A has a unit diagonal, so an eigenvalue of at least 1.
    constexpr double safety_factor = 1.1;
    high = safety_factor *
           std::max(1.,
                    known ? *known : largest_ritz_value(*matrix, *jacobi, options.n_lanczos_steps));
  }
  const double low = options.kind == ChebyshevData::Kind::fourth ? 0
                     : options.min_eigenvalue > 0                ? options.min_eigenvalue
                                                                 : high / options.smoothing_range;
  require(low < high, "The Chebyshev iteration's min_eigenvalue, ", low,
          ", is not below the upper bound, ", high, ".");
  return std::make_unique<ChebyshevSmoother<Number>>(matrix, std::move(jacobi), options.kind,
                                                     options.degree, std::pair(low, high));
}

template std::unique_ptr<ChebyshevSmoother<float>>
make_jacobi_chebyshev(const std::shared_ptr<SystemMatrix<float>> &, Buffer<float>,
                      const ChebyshevData &, const std::function<std::optional<double>()> &);
template std::unique_ptr<ChebyshevSmoother<double>>
make_jacobi_chebyshev(const std::shared_ptr<SystemMatrix<double>> &, Buffer<double>,
                      const ChebyshevData &, const std::function<std::optional<double>()> &);
} // namespace lobatto::internal
