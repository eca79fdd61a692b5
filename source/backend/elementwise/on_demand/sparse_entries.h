#pragma once

#include "backend/portable/local_vector.h"
#include "backend/portable/reduction.h"

namespace lobatto::internal::sparse
{
/// left · value · right, rounded the same way if the factors swap places.
template <typename Number>
Number scaled(const Number left, const Number value, const Number right)
{
  constexpr double smallest = 2.3e-308, largest = 1.7e308;
  const double both = double(left) * right;
  if (magnitude(both) > smallest && magnitude(both) < largest)
    return static_cast<Number>(both * value);
  // The result may still be in range. The more extreme factor goes first.
  const bool left_first = (magnitude(left) > magnitude(right)) == (magnitude(both) > 1);
  return static_cast<Number>(double(value) * (left_first ? left : right) *
                             (left_first ? right : left));
}

// Bodies of an `EntryLoop`.

template <typename Number, bool scales_rows, bool scales_columns>
struct Scale
{
  static constexpr bool uses_row = scales_rows, uses_column = scales_columns, has_result = true;
  const Number *left;
  LocalVector<const Number> right;

  Number operator()(const Index row, const Index column, const Number value) const
  {
    if constexpr (scales_rows && scales_columns)
      return scaled(left[row], value, right[column]);
    return value * (scales_rows ? left[row] : right[column]);
  }
};

/// y += Aᵀ x
template <typename Number>
struct AddTransposedProduct
{
  static constexpr bool uses_row = true, uses_column = true, has_result = false;
  const Number *x;
  LocalVector<Number> y;

  void operator()(const Index row, const Index column, const Number value) const
  {
    atomic_add(&y[column], value * x[row]);
  }
};

template <typename Number>
struct ExtractDiagonal
{
  static constexpr bool uses_row = true, uses_column = true, has_result = false;
  Number *diagonal;

  void operator()(const Index row, const Index column, const Number value) const
  {
    if (row == column)
      diagonal[row] = value;
  }
};

/// The norm of each row and column of the matrix as it would be after scaling: the sum of its
/// magnitudes, or the largest.
template <typename Number, bool sums>
struct FindNorms
{
  static constexpr bool uses_row = true, uses_column = true, has_result = false;
  const Number *left;
  LocalVector<const Number> right;
  Number *row_norms;
  LocalVector<Number> column_norms;

  void operator()(const Index row, const Index column, const Number value) const
  {
    const Number size = magnitude(scaled(left[row], value, right[column]));
    include(&row_norms[row], size);
    include(&column_norms[column], size);
  }

  static void include(Number *norm, const Number size)
  {
    sums ? atomic_add(norm, size) : raise_atomically(norm, size);
  }
};

// A body of `reduce`.

/// Divides each factor by the root of its size, unless that is zero. Finds how far the sizes are
/// from 1, and whether any is zero.
template <typename Number>
struct DivideByRoots : Maximum
{
  static constexpr int n_results = 2;
  Number *factors;
  const Number *sizes;

  void operator()(const Size i, double *terms) const
  {
    const double size = magnitude(sizes[i]);
    if (size > 0)
      factors[i] = static_cast<Number>(factors[i] / square_root(size));
    terms[0] = size == 0 ? 0 : magnitude(size - 1);
    terms[1] = size == 0 ? 1 : 0;
  }
};
} // namespace lobatto::internal::sparse
