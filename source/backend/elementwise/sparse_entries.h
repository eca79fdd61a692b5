#pragma once

#include "backend/portable/local_vector.h"
#include "backend/portable/reduction.h"

namespace lobatto::internal::sparse
{
/// left · value · right, rounded the same way if the factors swap places.
template <typename Number>
Number scaled(const Number left, const Number value, const Number right)
{
  return static_cast<Number>(double(left) * right * value);
}

inline double square_root(const double x)
{
#ifdef __CUDACC_RTC__
  return sqrt(x);
#else
  return __builtin_sqrt(x);
#endif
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
