#pragma once

// The passes of CG over its vectors.

#include "backend/portable/reduction.h"

namespace lobatto::internal
{
/// x += step p and r -= alpha v, then r · r.
template <typename Number>
struct ConjugateGradientStep : Sum
{
  static constexpr int n_results = 1;
  Number *x, *r;
  const Number *p, *v;
  Number alpha;
  double step;

  void operator()(const Size i, double *terms) const
  {
    const Number new_x = static_cast<Number>(x[i] + step * p[i]), new_r = r[i] - alpha * v[i];
    x[i] = new_x;
    r[i] = new_r;
    terms[0] = double(new_r) * new_r;
  }
};

/// r -= alpha v and copy = scale r, then r · r.
template <typename Number, typename Copy>
struct DescendAndCopy : Sum
{
  static constexpr int n_results = 1;
  Number *r;
  Copy *copy;
  const Number *v;
  Number alpha;
  double scale;

  void operator()(const Size i, double *terms) const
  {
    const Number new_r = r[i] - alpha * v[i];
    r[i] = new_r;
    copy[i] = static_cast<Copy>(scale * new_r);
    terms[0] = double(new_r) * new_r;
  }
};

/// x += step p, then p = scale z + beta p unless z is null.
template <typename Number, typename Source>
struct StepAndTurn
{
  Number *x, *p;
  const Source *z;
  double step, scale, beta;

  void operator()(const Size i) const
  {
    const double old_p = p[i], new_x = x[i] + step * old_p;
    if (z != nullptr)
      p[i] = static_cast<Number>(scale * z[i] + beta * old_p);
    x[i] = static_cast<Number>(new_x);
  }
};

/// y = scale x, then the largest magnitude in x.
template <typename Number, typename Source>
struct ScaledCopyAndLargest : Maximum
{
  static constexpr int n_results = 1;
  Number *y;
  const Source *x;
  double scale;

  void operator()(const Size i, double *terms) const
  {
    const double entry = x[i];
    y[i] = static_cast<Number>(scale * entry);
    terms[0] = magnitude(entry);
  }
};
} // namespace lobatto::internal
