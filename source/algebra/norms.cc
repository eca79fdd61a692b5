#include "algebra/norms.h"

#include "algebra/sums.h"
#include "backend/elementwise/vector_entries.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lobatto::internal
{
template <typename Number>
double largest_entry(const VectorLayout &layout, const Number *x)
{
  const double local = reduce(layout.backend(), layout.n_owned, LargestMagnitude<Number>{{}, x})[0];
  // MPI's maximum may drop a NaN, so it travels as a flag.
  std::array<double, 2> largest = {{std::isnan(local) ? 0 : local, std::isnan(local) ? 1. : 0.}};
  layout.communicator.max(largest.data(), largest.size());
  return largest[1] > 0 ? std::numeric_limits<double>::quiet_NaN() : largest[0];
}

template <typename Number>
double euclidean_norm(const VectorLayout &layout, const Number *x)
{
  const auto scaled_norm = [&](const double factor) {
    const ScaledSquares<Number> squares{{}, x, factor};
    return std::sqrt(sum_over(layout, squares));
  };
  // Above this, the squares that underflow are too small to count.
  constexpr double smallest_safe_norm = 1e-140;
  const double norm = scaled_norm(1);
  if (std::isfinite(norm) && norm > smallest_safe_norm)
    return norm;
  const double factor = normalising_factor(largest_entry(layout, x));
  return factor == 1 ? norm : scaled_norm(factor) / factor;
}

double normalising_factor(const double size)
{
  constexpr int largest_exponent = std::numeric_limits<double>::max_exponent - 2;
  return size > 0 && std::isfinite(size)
             ? std::ldexp(1., std::clamp(-std::ilogb(size), -largest_exponent, largest_exponent))
             : 1;
}

template double largest_entry(const VectorLayout &, const float *);
template double largest_entry(const VectorLayout &, const double *);
template double euclidean_norm(const VectorLayout &, const float *);
template double euclidean_norm(const VectorLayout &, const double *);
} // namespace lobatto::internal
