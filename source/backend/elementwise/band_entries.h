#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// S P (L Lᵀ)⁻¹ P S, where S equilibrates a matrix and P removes its null vectors. The entries of a
/// vector lie `stride` apart.
struct BandInverse
{
  Index n, bandwidth;
  /// LAPACK's lower band storage: column j holds L(j, j) and what is below.
  const double *factor;
  const double *scales;
  /// Orthonormal, one after the other.
  const double *null_vectors;
  Index n_null_vectors;

  void project(double *x, const Size stride) const
  {
    for (Size k = 0; k < n_null_vectors; ++k) {
      const double *vector = null_vectors + k * n, part = dot(vector, 1, x, stride, n);
      for (Index i = 0; i < n; ++i)
        x[i * stride] -= part * vector[i];
    }
  }

  /// Row i of L, or of Lᵀ if `backward`, times the entries from `first` to before `last`. They
  /// are all on one side of the diagonal.
  double row_product(const Index i, Index first, Index last, const bool backward, const double *x,
                     const Size stride) const
  {
    first = first + bandwidth < i ? i - bandwidth : first;
    last = last > i + bandwidth ? i + bandwidth + 1 : last;
    const double *row =
        factor + (backward ? Size(i) * bandwidth + first : Size(first) * bandwidth + i);
    return first < last
               ? dot(row, backward ? 1 : bandwidth, x + first * stride, stride, last - first)
               : 0;
  }

  /// Solves with the diagonal block of these rows.
  void substitute(const Index first, const Index last, const bool backward, double *x,
                  const Size stride) const
  {
    for (Index k = 0; k < last - first; ++k) {
      const Index i = backward ? last - 1 - k : first + k;
      const double known =
          row_product(i, backward ? i + 1 : first, backward ? last : i, backward, x, stride);
      x[i * stride] = (x[i * stride] - known) / factor[Size(i) * (bandwidth + 1)];
    }
  }

private:
  /// Independent sums hide the latency of loads and additions.
  static double dot(const double *a, const Size a_stride, const double *x, const Size stride,
                    const Index count)
  {
    constexpr Index n_sums = 4;
    double sums[n_sums] = {};
    Index i = 0;
    for (; i + n_sums <= count; i += n_sums)
      for (Index k = 0; k < n_sums; ++k)
        sums[k] += a[(i + k) * a_stride] * x[(i + k) * stride];
    for (Index k = 0; k + 1 < n_sums; ++k)
      sums[k] += i + k < count ? a[(i + k) * a_stride] * x[(i + k) * stride] : 0;
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
};

/// A step toward some columns of the inverse, [row][column], which start as zeros. One thread for
/// each column would mostly wait, so the substitution goes by blocks of rows: all of a block's
/// entries take in what is known outside, and then each column solves the block.
struct InvertBand
{
  enum class Step { start, outside, inside, project, scale };

  Step step;
  BandInverse inverse;
  /// The block.
  Index first, last;
  bool backward;
  const Index *columns;
  Index n_columns;
  double *result;

  /// An item is a column, or for `outside` and `scale` an entry of the block.
  void operator()(const Size item) const
  {
    const Index k = item % n_columns, i = first + item / n_columns;
    double *x = result + k, &entry = x[Size(i) * n_columns];
    if (step == Step::start)
      x[Size(columns[k]) * n_columns] = inverse.scales[columns[k]];
    if (step == Step::start || step == Step::project)
      inverse.project(x, n_columns);
    else if (step == Step::outside)
      entry -= inverse.row_product(i, backward ? last : 0, backward ? inverse.n : first, backward,
                                   x, n_columns);
    else if (step == Step::inside)
      inverse.substitute(first, last, backward, x, n_columns);
    else
      entry *= inverse.scales[i];
  }
};

/// y[targets[i]] = x[sources[i]]
template <typename Number, typename Source>
struct MoveEntries
{
  Number *y;
  const Index *targets;
  const Source *x;
  const Index *sources;

  void operator()(const Size i) const { y[targets[i]] = static_cast<Number>(x[sources[i]]); }
};
} // namespace lobatto::internal
