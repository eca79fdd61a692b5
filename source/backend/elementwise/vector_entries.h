#pragma once

#include "backend/portable/reduction.h"

namespace lobatto::internal
{
template <typename Number>
struct Fill
{
  Number *y;
  Number value;

  void operator()(const Size i) const { y[i] = value; }
};

/// y = a x
template <typename Number, typename Source>
struct ScaledCopy
{
  Number *y;
  const Source *x;
  double a;

  void operator()(const Size i) const { y[i] = static_cast<Number>(a * x[i]); }
};

/// y = s y + a x + b w + shift, without the vectors that are null.
template <typename Number>
struct Combine
{
  Number *y;
  Number s;
  const Number *x = nullptr;
  Number a = 0;
  const Number *w = nullptr;
  Number b = 0;
  Number shift = 0;

  void operator()(const Size i) const
  {
    y[i] = s * y[i] + (x ? a * x[i] : 0) + (w ? b * w[i] : 0) + shift;
  }
};

/// y = a x w, entry by entry.
template <typename Number>
struct Multiply
{
  Number *y;
  const Number *x;
  const Number *w;
  Number a;

  void operator()(const Size i) const { y[i] = a * x[i] * w[i]; }
};

template <typename Number>
struct Gather
{
  Number *y;
  const Number *x;
  const Index *positions;

  void operator()(const Size i) const { y[i] = x[positions[i]]; }
};

template <typename Number>
struct Scatter
{
  Number *y;
  const Number *x;
  const Index *positions;

  void operator()(const Size i) const { y[positions[i]] = x[i]; }
};

template <typename Number>
struct Dot : Sum
{
  static constexpr int n_results = 1;
  const Number *x;
  const Number *y;

  void operator()(const Size i, double *terms) const { terms[0] = double(x[i]) * y[i]; }
};

/// (a x) · (a x)
template <typename Number>
struct ScaledSquares : Sum
{
  static constexpr int n_results = 1;
  const Number *x;
  double a;

  void operator()(const Size i, double *terms) const { terms[0] = (a * x[i]) * (a * x[i]); }
};

/// y += a x, then y · w.
template <typename Number>
struct AddAndDot : Sum
{
  static constexpr int n_results = 1;
  Number *y;
  Number a;
  const Number *x;
  const Number *w;

  void operator()(const Size i, double *terms) const
  {
    y[i] += a * x[i];
    terms[0] = double(y[i]) * w[i];
  }
};

/// The sums of the entries and of their magnitudes.
template <typename Number>
struct EntrySums : Sum
{
  static constexpr int n_results = 2;
  const Number *x;

  void operator()(const Size i, double *terms) const
  {
    terms[0] = x[i];
    terms[1] = magnitude(x[i]);
  }
};

template <typename Number>
struct LargestMagnitude : Maximum
{
  static constexpr int n_results = 1;
  const Number *x;

  void operator()(const Size i, double *terms) const { terms[0] = magnitude(x[i]); }
};
} // namespace lobatto::internal
