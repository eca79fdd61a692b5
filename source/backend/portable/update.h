#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// What becomes of an entry of A x as soon as it is complete, which saves a pass over memory:
///
///     out = rhs - A x                                             without `inverse_diagonal`
///     out = x + momentum (x - out) + step D⁻¹ (rhs - A x)         with it
///
/// In the second form `out` holds the iterate before x, unless `previous_is_zero`.
template <typename Number>
struct Update
{
  Number *out;
  const Number *rhs;
  const Number *inverse_diagonal = nullptr;
  Number step = 0;
  Number momentum = 0;
  bool previous_is_zero = true;
  /// D is the diagonal of A, so that a kernel may compute it rather than read it.
  bool is_jacobi = false;

  /// The new `out[i]`. It does not store, so that callers can load several entries at once.
  LOBATTO_INLINE Number result(const Size i, const Number x, const Number product) const
  {
    return inverse_diagonal != nullptr ? iterate(i, x, product, inverse_diagonal[i])
                                       : rhs[i] - product;
  }

  LOBATTO_INLINE Number iterate(const Size i, const Number x, const Number product,
                                const Number inverse) const
  {
    const Number previous = previous_is_zero ? 0 : out[i];
    return x + momentum * (x - previous) + step * inverse * (rhs[i] - product);
  }
};
} // namespace lobatto::internal
