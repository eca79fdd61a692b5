#pragma once

#include "backend/portable/reduction.h"
#include "backend/portable/update.h"

namespace lobatto::internal
{
template <typename Number>
struct UpdateWithProduct
{
  Update<Number> update;
  const Number *x;
  const Number *product;

  void operator()(const Size i) const { update.out[i] = update.result(i, x[i], product[i]); }
};

/// The second form of `Update`, with `weights` times `correction` in place of D⁻¹ (rhs - A x).
template <typename Number>
struct UpdateWithCorrection
{
  Update<Number> update;
  const Number *x;
  const Number *correction;
  /// Null stands for ones here, and for zeros in `x`.
  const Number *weights;

  void operator()(const Size i) const
  {
    const Number previous = update.previous_is_zero ? 0 : update.out[i];
    const Number current = x != nullptr ? x[i] : 0, weight = weights != nullptr ? weights[i] : 1;
    update.out[i] =
        current + update.momentum * (current - previous) + update.step * weight * correction[i];
  }
};

/// Inverts `diagonal` in place, and counts the entries that are not positive and finite.
template <typename Number>
struct InvertDiagonal : Sum
{
  static constexpr int n_results = 1;
  Number *diagonal;
  bool allows_negative = false;

  void operator()(const Size i, double *terms) const
  {
    const Number entry = allows_negative ? magnitude(diagonal[i]) : diagonal[i];
    diagonal[i] = 1 / diagonal[i];
    terms[0] = entry > 0 && 1 / entry > 0 ? 0 : 1;
  }
};

/// Counts the entries that are not between the bounds.
template <typename Number>
struct CountOutside : Sum
{
  static constexpr int n_results = 1;
  const Number *x;
  double low, high;

  void operator()(const Size i, double *terms) const
  {
    terms[0] = x[i] > low && x[i] < high ? 0 : 1;
  }
};

/// y /= sqrt(x)
template <typename Number>
struct DivideByRoot
{
  Number *y;
  const Number *x;

  void operator()(const Size i) const { y[i] /= static_cast<Number>(square_root(x[i])); }
};

/// y += matrix · x
template <typename Number>
struct DenseProduct
{
  static constexpr Size columns_per_item = 32;

  /// [column][row]
  const double *matrix;
  Size n_rows, n_columns;
  const double *x;
  Number *y;
  /// Of the rows in y.
  const Index *positions;

  /// Item i takes one row of one strip of columns, which gives a GPU enough threads.
  void operator()(const Size i) const
  {
    const Index row = Index(i) % Index(n_rows);
    const Size first = Index(i) / Index(n_rows) * columns_per_item;
    double sum = 0;
    for (Size k = 0; k < columns_per_item; ++k)
      if (first + k < n_columns)
        sum += matrix[(first + k) * n_rows + row] * x[first + k];
    atomic_add(y + positions[row], static_cast<Number>(sum));
  }
};
} // namespace lobatto::internal
