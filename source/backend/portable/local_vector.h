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

  T &operator[](const Index i) const { return i < n_owned ? owned[i] : halo[i - n_owned]; }
};
} // namespace lobatto::internal
