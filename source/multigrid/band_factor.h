#pragma once

#include "backend/buffer.h"
#include "backend/elementwise/band_entries.h"

#include <vector>

namespace lobatto::internal
{
/// Of the lower triangle. Entries may repeat, and then add up.
struct MatrixEntry
{
  Index row, column;
  double value;
};

/// Cholesky's factor of a symmetric matrix that may be singular, as in `BandInverse`.
struct BandFactor
{
  /// Throws if the matrix has a negative eigenvalue.
  BandFactor(Index n, const std::vector<MatrixEntry> &entries);

  /// In place, on the host.
  void solve(double *x) const;

  /// These columns of the inverse, [row][column]. They count in the band's order.
  Buffer<double> invert(Backend &backend, const Buffer<Index> &columns) const;

  Index n, bandwidth = 0;
  /// For each row of the matrix, its row in the band.
  std::vector<Index> band_rows;
  std::vector<double> factor, scales, null_vectors;

private:
  BandInverse view() const;

  /// (L Lᵀ)⁻¹ alone.
  void substitute(double *x) const;

  /// Returns whether `matrix` + shift I is positive definite.
  bool factorise(const std::vector<double> &matrix, double shift);
  void find_null_vectors(double shift, Size max_vectors);
};
} // namespace lobatto::internal
