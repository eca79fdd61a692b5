#pragma once

// Arithmetic on sparse matrices of dense blocks, whose graphs the host has found.

#include "backend/portable/reduction.h"

namespace lobatto::internal
{
struct BlockView
{
  Index height, width;
  const int *starts, *columns;
  /// [block][row][column]
  double *values;

  double *block(const int k) const { return values + Size(k) * height * width; }

  /// The row has that column.
  int find(const Size row, const int column) const
  {
    int k = starts[row];
    while (columns[k] != column)
      ++k;
    return k;
  }
};

/// Sets one component of some nodes. `positions` is [node][component].
struct SetNodes
{
  const int *nodes;
  const Index *positions;
  Index n_components, component;
  double value;
  double *x;

  void operator()(const Size k) const
  {
    x[positions[Size(nodes[k]) * n_components + component]] = value;
  }
};

/// Reads their rows from a symmetric matrix's product with such a vector. A row is a node.
struct TakeProbedRows
{
  SetNodes probe;
  const double *product;
  BlockView matrix;

  void operator()(const Size k, const Columns columns) const
  {
    const Index n = matrix.width, first = matrix.starts[probe.nodes[k]];
    for (Index i = columns.first; i < (matrix.starts[probe.nodes[k] + 1] - first) * n;
         i += columns.step)
      matrix.block(int(first + i / n))[probe.component * n + i % n] =
          product[probe.positions[Size(matrix.columns[first + i / n]) * n + i % n]];
  }
};

/// result += left · right. Each thread has the same entries of every block.
struct MultiplyBlocks
{
  BlockView left, right, result;
  /// Null, or `left` is transposed: it has the graph of the transpose, and this says which block of
  /// its values each entry is.
  const int *origins;

  void operator()(const Size row, const Columns columns) const
  {
    const Index n = right.height, width = right.width, size = result.height * width;
    const Index row_step = origins != nullptr ? 1 : n,
                column_step = origins != nullptr ? result.height : 1;
    for (int k = left.starts[row]; columns.first < size && k < left.starts[row + 1]; ++k) {
      const double *a = left.block(origins != nullptr ? origins[k] : k);
      for (int l = right.starts[left.columns[k]]; l < right.starts[left.columns[k] + 1]; ++l) {
        const double *b = right.block(l);
        double *sums = result.block(result.find(row, right.columns[l]));
        Index i = columns.first / width, j = columns.first % width;
        for (Index entry = columns.first; entry < size; entry += columns.step) {
          double sum = 0;
          LOBATTO_ROLLED
          for (Index m = 0; m < n; ++m)
            sum += a[i * row_step + m * column_step] * b[m * width + j];
          sums[entry] += sum;
          for (j += columns.step; j >= width; j -= width)
            ++i;
        }
      }
    }
  }
};

/// y = D^-½ A D^-½ x. An item is a single row.
struct MultiplyEquilibrated
{
  BlockView matrix;
  const double *scales, *x;
  double *y;

  void operator()(const Size i) const
  {
    const Index n = matrix.height, row = Index(i) / n;
    double sum = 0;
    for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
      const double *entries = matrix.block(k) + (i - Size(row) * n) * n;
      for (Size j = Size(matrix.columns[k]) * n, end = j + n; j < end; ++j)
        sum += *entries++ * scales[j] * x[j];
    }
    y[i] = scales[i] * sum;
  }
};

/// scales = D^-½. An item is a single row.
struct FindScales
{
  BlockView matrix;
  double *scales;

  void operator()(const Size i) const
  {
    const Index n = matrix.height, row = Index(i) / n;
    scales[i] = 1 / square_root(matrix.block(matrix.find(row, int(row)))[i % n * (n + 1)]);
  }
};

/// Flags the blocks that have an entry of at least `threshold` in D^-½ A D^-½.
struct FlagStrongBlocks
{
  BlockView matrix;
  const double *scales;
  double threshold;
  unsigned char *flags;

  void operator()(const Size row, const Columns columns) const
  {
    const Index n = matrix.height;
    for (int k = matrix.starts[row] + int(columns.first); k < matrix.starts[row + 1];
         k += int(columns.step)) {
      const double *entry = matrix.block(k), *of_column = scales + Size(matrix.columns[k]) * n;
      bool is_strong = false;
      for (Index i = 0; i < n; ++i)
        for (Index j = 0; j < n; ++j, ++entry)
          is_strong =
              is_strong || magnitude(*entry * (scales[row * n + i] * of_column[j])) >= threshold;
      flags[k] = is_strong ? 1 : 0;
    }
  }
};

/// Turns A T into T - damping D⁻¹ A T.
struct SmoothProlongation
{
  BlockView tentative, result;
  const double *scales;
  double damping;

  void operator()(const Size row, const Columns columns) const
  {
    const int own = tentative.starts[row];
    for (Index entry = columns.first; entry < result.height * result.width; entry += columns.step) {
      const double scale = scales[row * result.height + entry / result.width];
      for (int k = result.starts[row]; k < result.starts[row + 1]; ++k) {
        const bool is_own =
            own < tentative.starts[row + 1] && tentative.columns[own] == result.columns[k];
        double &value = result.block(k)[entry];
        value = (is_own ? tentative.block(own)[entry] : 0) - damping * scale * (scale * value);
      }
    }
  }
};

/// A coarse function may be zero, or a whole loose part with round-off for its energy. Its row gets
/// the diagonal entry that it would have with no cancellation. An item is a single row.
struct Regularise
{
  BlockView coarse, transpose;
  /// As in `MultiplyBlocks`.
  const int *origins;
  const double *fine_scales;

  void operator()(const Size i) const
  {
    const Index n = coarse.height, n_fine = transpose.width, row = Index(i) / n;
    double uncancelled = 0, nearby = 0;
    for (int k = transpose.starts[row]; k < transpose.starts[row + 1]; ++k)
      for (Index j = 0; j < n_fine; ++j) {
        const double root = 1 / fine_scales[Size(transpose.columns[k]) * n_fine + j];
        const double *weights = transpose.block(origins[k]) + Size(j) * n;
        uncancelled += (weights[i % n] * root) * (weights[i % n] * root);
        for (Index other = 0; other < n; ++other)
          nearby += (weights[other] * root) * (weights[other] * root);
      }
    double &entry = coarse.block(coarse.find(row, int(row)))[i % n * (n + 1)];
    if (magnitude(entry) <= 1e-13 * uncancelled)
      entry = uncancelled > 0 ? uncancelled : nearby > 0 ? nearby : 1;
  }
};
} // namespace lobatto::internal
