#pragma once

#include "backend/portable/local_vector.h"

namespace lobatto::internal
{
/// Moves sums out of `x`, which is left zero for the next ones.
template <typename Number>
struct Drain
{
  Number *y;
  Number *x;

  void operator()(const Size i) const
  {
    y[i] = x[i];
    x[i] = 0;
  }
};

template <typename Number>
struct ScatterAdd
{
  Number *y;
  const Number *x;
  const Index *positions;

  void operator()(const Size i) const { atomic_add(y + positions[i], x[i]); }
};

template <typename Number>
struct ScatterMaxima
{
  Number *y;
  const Number *x;
  const Index *positions;

  void operator()(const Size i) const { raise_atomically(y + positions[i], x[i]); }
};
} // namespace lobatto::internal
