#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// A row of a symmetric tridiagonal matrix whose entries are at most 1 in magnitude.
struct alignas(16) SturmRow
{
  double diagonal;
  /// The square of the entry left of the diagonal, and at least `min_sturm_coupling`.
  double coupling;
};

// A step shrinks a pair of minors by a factor of coupling / 8 at worst, so with this floor eight
// steps cannot underflow. The floor moves no eigenvalue by more than ε‖T‖ / 16.
constexpr double min_sturm_coupling = 0x1p-116;
constexpr int sturm_steps_per_rescaling = 8;

/// Finds the eigenvalues `first_index`, `first_index + 1`, … within [lower, lower + width].
struct BisectionTask
{
  const SturmRow *rows;
  /// A multiple of `sturm_steps_per_rescaling`.
  Size n_rows;
  Size first_index;
  Size n_eigenvalues;
  double lower;
  double width;
  /// The width at which an interval is good enough.
  double tolerance;
  double *eigenvalues;
};

/// Counts the eigenvalues below a shift x as the sign changes of the leading minors of T − x:
///
///     pᵢ = (dᵢ − x) pᵢ₋₁ − eᵢ² pᵢ₋₂
///
/// Unlike the usual recurrence of pivots this needs no division. A minor of zero needs no care
/// either, since its neighbours have opposite signs. `Real` is a double or a vector of them, and
/// `Bits` the unsigned integers of the same size.
template <typename Real, typename Bits>
struct SturmSequence
{
  Real shift = {};
  Real minor = Real{} + 1;
  Real previous_minor = {};
  Bits n_below = {};

  void advance(const SturmRow row)
  {
    const Real next = (row.diagonal - shift) * minor - row.coupling * previous_minor;
    n_below += (reinterpret<Bits>(next) ^ reinterpret<Bits>(minor)) >> 63U;
    previous_minor = minor;
    minor = next;
  }

  /// Brings the larger minor to [1, 2), by a power of two.
  void rescale()
  {
    constexpr unsigned long long exponent = 2047ULL << 52U, twice_bias = 2046ULL << 52U;
    const Real a = reinterpret<Real>(reinterpret<Bits>(minor) & exponent);
    const Real b = reinterpret<Real>(reinterpret<Bits>(previous_minor) & exponent);
    const Real factor = reinterpret<Real>(twice_bias - reinterpret<Bits>(a > b ? a : b));
    minor *= factor;
    previous_minor *= factor;
  }

private:
  template <typename To, typename From>
  static To reinterpret(const From from)
  {
    To to;
#ifdef __CUDACC_RTC__
    memcpy(&to, &from, sizeof(To));
#else
    __builtin_memcpy(&to, &from, sizeof(To));
#endif
    return to;
  }
};
} // namespace lobatto::internal
