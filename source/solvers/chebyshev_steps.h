#pragma once

#include <lobatto/solver_options.h>

#include <utility>
#include <vector>

namespace lobatto::internal
{
/// x ← x + momentum (x - previous x) + size P (rhs - A x)
struct ChebyshevStep
{
  double momentum, size;
};

/// The three-term recurrence of the polynomials, on an interval whose lower end the fourth kind
/// ignores.
inline std::vector<ChebyshevStep> chebyshev_steps(const ChebyshevData::Kind kind,
                                                  const unsigned int degree,
                                                  const std::pair<double, double> interval)
{
  const auto [low, high] = interval;
  const double centre = (high + low) / 2, radius = (high - low) / 2;
  double rho = radius / centre;
  std::vector<ChebyshevStep> steps;
  for (unsigned int k = 0; k < degree; ++k)
    if (kind == ChebyshevData::Kind::fourth)
      steps.push_back(
          {k == 0 ? 0 : (2. * k - 1) / (2 * k + 3), (8. * k + 4) / ((2 * k + 3) * high)});
    else if (k == 0)
      steps.push_back({0, 1 / centre});
    else {
      const double next_rho = 1 / (2 * centre / radius - rho);
      steps.push_back({next_rho * rho, 2 * next_rho / radius});
      rho = next_rho;
    }
  return steps;
}
} // namespace lobatto::internal
