#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// A rank's view of a vector: its own entries, then a halo that is stored elsewhere.
template <typename T>
struct LocalVector
{
  T *owned;
  T *halo;
  Index n_owned;

  LOBATTO_INLINE T &operator[](const Index i) const
  {
    return *(i < n_owned ? owned + i : halo + (i - n_owned));
  }

  /// Zero for `no_index`, which stands for a DoF that is constrained to zero.
  LOBATTO_INLINE T value_or_zero(const Index i) const { return i == no_index ? 0 : (*this)[i]; }
};
} // namespace lobatto::internal
