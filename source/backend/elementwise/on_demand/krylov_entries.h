#pragma once

// Passes over several vectors at once, for the GMRES methods.

#include "backend/portable/basics.h"
#include "backend/portable/reduction.h"

namespace lobatto::internal
{
/// x · v, and then y · v, for each v of `count` vectors.
template <typename Number>
struct PairsOfDots : Sum
{
  static constexpr int n_results = max_reduction_results, capacity = n_results / 2;
  const Number *x, *y;
  int count;
  const Number *vectors[capacity];

  void operator()(const Size i, double *terms) const
  {
    const double x_i = x[i], y_i = y[i];
    for (int k = 0; k < capacity; ++k) {
      const double v = k < count ? vectors[k][i] : 0;
      terms[k] = x_i * v;
      terms[capacity + k] = y_i * v;
    }
  }
};

/// y += Σ factor · vector. As a reduction it gives y · y after that.
template <typename Number>
struct AddVectors : Sum
{
  static constexpr int n_results = 1, capacity = 16;
  Number *y;
  bool from_zero;
  int count;
  const Number *vectors[capacity];
  double factors[capacity];

  void operator()(const Size i) const
  {
    double sum = from_zero ? 0 : y[i];
    for (int k = 0; k < capacity; ++k)
      if (k < count)
        sum += factors[k] * vectors[k][i];
    y[i] = static_cast<Number>(sum);
  }

  void operator()(const Size i, double *terms) const
  {
    (*this)(i);
    terms[0] = double(y[i]) * y[i];
  }
};

/// The steps of an iteration from zero are its preconditioned residuals r_k. With d_k = r_k - r_0
/// this gives, for each k from 1 on, d_k · r_0 and then d_k · d_l for l up to k.
template <typename Number>
struct ProductsOfSteps : Sum
{
  static constexpr int max_steps = 4, n_results = max_steps * (max_steps + 3) / 2;
  int n_steps;
  const Number *iterates[max_steps + 1];

  void operator()(const Size i, double *terms) const
  {
    double factors[max_steps + 1] = {iterates[0][i]}, previous = factors[0];
    for (int k = 1; k <= max_steps; ++k) {
      const double next = k <= n_steps ? iterates[k][i] : 0;
      factors[k] = k <= n_steps ? next - previous - factors[0] : 0;
      previous = next;
      for (int l = 0; l <= k; ++l)
        terms[(k - 1) * (k + 2) / 2 + l] = factors[k] * factors[l];
    }
  }
};
} // namespace lobatto::internal
