#include "base/gauss.h"

#include <boost/math/special_functions/legendre.hpp>
#include <boost/math/tools/roots.hpp>

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// All zeros of the Legendre polynomial on [-1, 1], ascending.
std::vector<double> legendre_zeros(const int n)
{
  std::vector<double> zeros;
  for (const double zero : boost::math::legendre_p_zeros<double>(n)) {
    zeros.push_back(zero);
    if (zero != 0)
      zeros.push_back(-zero);
  }
  std::sort(zeros.begin(), zeros.end());
  return zeros;
}
} // namespace

Basis standard_basis(const int degree)
{
  Rule rule;
  for (const double x : legendre_zeros(degree + 1)) {
    const double slope = boost::math::legendre_p_prime(degree + 1, x);
    rule.points.push_back((1 + x) / 2);
    rule.weights.push_back(1 / ((1 - x * x) * slope * slope));
  }

  // The inner nodes are the extrema of the Legendre polynomial, one between any two of its zeros.
  const std::vector<double> zeros = legendre_zeros(degree);
  std::vector<double> nodes = {0};
  for (int i = 1; i < degree; ++i) {
    const auto [low, high] = boost::math::tools::bisect(
        [&](const double x) { return boost::math::legendre_p_prime(degree, x); }, zeros[i - 1],
        zeros[i], [](const double a, const double b) { return b - a < 3e-16; });
    nodes.push_back((1 + (low + high) / 2) / 2);
  }
  nodes.push_back(1);
  return {nodes, rule};
}
} // namespace lobatto::internal
