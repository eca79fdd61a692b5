#pragma once

#include "backend/cpu/kernels.h"
#include "backend/cpu/simd.h"

namespace lobatto::internal::LOBATTO_ISA
{
/// out = matrix · in, or that added to out, for arrays of shape [n_outer][line][n_inner].
template <typename Number>
void sweep(const Sweep<Number> &matrix, const Pack<Number> *in, Pack<Number> *out, Size n_inner,
           Size n_outer, bool add);

/// Applies `matrices[d]` along each axis d. `between` has room for two arrays.
template <typename Number>
void sweep_all(int dim, const Sweep<Number> *const (&matrices)[3], const Pack<Number> *in,
               Pack<Number> *out, Pack<Number> *between, bool add);

/// Between a cell's nodes and its channels: the values at the points, then each derivative.
template <typename Number>
struct FixedSweeps
{
  /// Both are null unless there is a version with all sizes fixed: for small elements, where a call
  /// for each sweep would cost more than its work.
  FixedSweeps(const CpuField<Number> &field, int dim);
  FixedSweeps() = default;

  /// Both overwrite their input, and an array at `between`.
  void (*evaluate)(const CpuField<Number> &, Pack<Number> *nodes, Pack<Number> *between,
                   Pack<Number> *channels, bool gradient) = nullptr;
  void (*integrate)(const CpuField<Number> &, Pack<Number> *nodes, Pack<Number> *between,
                    Pack<Number> *channels, bool value, bool gradient) = nullptr;
};

template <Size length, typename Number>
LOBATTO_INLINE Pack<Number> dot(const Number *row, const Pack<Number> (&values)[length])
{
  Pack<Number> sum = row[0] * values[0];
  for (Size j = 1; j < length; ++j)
    sum += row[j] * values[j];
  return sum;
}

/// The sums and differences of a line's mirrored entries; the middle entry counts as a sum.
template <int n, typename Number>
struct Halves
{
  static constexpr int n_sums = (n + 1) / 2, n_differences = n / 2;

  LOBATTO_INLINE Halves(const Pack<Number> *line, const Size stride)
  {
    for (int j = 0; j < n_differences; ++j) {
      const Pack<Number> low = line[j * stride], high = line[(n - 1 - j) * stride];
      sums[j] = low + high;
      differences[j] = low - high;
    }
    if (n % 2 == 1)
      sums[n_sums - 1] = line[(n_sums - 1) * stride];
  }

  LOBATTO_INLINE Pack<Number> even_row(const Sweep<Number> &matrix, const int i) const
  {
    return dot(matrix.even + Size(i) * n_sums, sums);
  }

  LOBATTO_INLINE Pack<Number> odd_row(const Sweep<Number> &matrix, const int i) const
  {
    return dot(matrix.odd + Size(i) * n_sums, differences);
  }

  Pack<Number> sums[n_sums], differences[n_differences];
};
} // namespace lobatto::internal::LOBATTO_ISA
