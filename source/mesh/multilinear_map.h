#pragma once

#include "backend/portable/geometry.h"

#include <array>

namespace lobatto::internal
{
/// x = Σ c_m ξ^m over m in {0, 1}^dim: see `Geometry::multilinear`.
struct MultilinearMap
{
  /// `vertices` is [vertex][coordinate], x fastest.
  static MultilinearMap through(int dim, const double *vertices);

  double &operator()(const int m, const int e) { return coefficients[m * dim + e]; }
  double operator()(const int m, const int e) const { return coefficients[m * dim + e]; }

  /// The simplest class that differs from the map by round-off, relative to the cell's edges.
  Geometry classify() const;

  /// At the first vertex.
  double edge_length(int axis) const;

  /// The map of ξ + `corner`.
  MultilinearMap from(const std::array<int, 3> &corner) const;

  void position(const double *xi, double *x) const;

  /// Writes the columns of the Jacobian.
  void jacobian(const double *xi, double *columns) const;

  /// A sufficient test that det J is positive everywhere.
  bool is_clearly_positive() const;

  int dim;
  std::array<double, 24> coefficients{};
};

/// det J, and `adjugate` as in `adjugate_of`, for columns of any dimension.
double adjugate_of_columns(int dim, const double *columns, double *adjugate);

double largest_component(const double *vector, int dim);

/// Lengths that differ by at most this fraction count as equal.
constexpr double geometric_round_off = 1e-12;
} // namespace lobatto::internal
