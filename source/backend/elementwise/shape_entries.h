#pragma once

// From the records of `CellShapes` to the geometry that kernels read.

#include "backend/portable/geometry.h"
#include "backend/portable/hanging_nodes.h"
#include "backend/portable/point_layout.h"

namespace lobatto::internal
{
struct ShapesView
{
  int dim;
  const Geometry *kinds;
  const Size *starts;
  const double *records;
  /// Of curved cells along an axis, or 0 if they are known by their Jacobians.
  int n_nodes;
  int n_points;
  /// [point][node]
  const double *values, *derivatives;

  /// Calls `visit(point, columns)` with the Jacobians of a curved cell on one line along x.
  template <int n, typename Visit>
  void visit_line(const Index cell, const Index line, const Visit &visit) const
  {
    const double *record = records + starts[cell] + (n << n);
    double columns[n][n];
    if (n_nodes == 0) {
      LOBATTO_ROLLED
      for (Index point = line * n_points; point < (line + 1) * n_points; ++point) {
        for (int i = 0; i < n * n; ++i)
          columns[i / n][i % n] = record[point * n * n + i];
        visit(point, columns);
      }
      return;
    }

    // The position and its derivatives across the line, at the nodes along it.
    double along[n][max_nodes_1d * n];
    const int length = n_nodes * n, y = int(line) % n_points, z = int(line) / n_points;
    LOBATTO_ROLLED
    for (int i = 0; i < length; ++i)
      for (int d = 0; d < n; ++d)
        along[d][i] = 0;
    LOBATTO_ROLLED
    for (int k = 0; k < (n > 2 ? n_nodes : 1); ++k) {
      LOBATTO_ROLLED
      for (int j = 0; j < (n > 1 ? n_nodes : 1); ++j, record += length) {
        double weights[n];
        for (int d = 0; d < n; ++d)
          weights[d] = (n > 1 ? (d == 1 ? derivatives : values)[y * n_nodes + j] : 1) *
                       (n > 2 ? (d == 2 ? derivatives : values)[z * n_nodes + k] : 1);
        LOBATTO_ROLLED
        for (int i = 0; i < length; ++i)
          for (int d = 0; d < n; ++d)
            along[d][i] += weights[d] * record[i];
      }
    }
    LOBATTO_ROLLED
    for (int x = 0; x < n_points; ++x) {
      for (int i = 0; i < n * n; ++i)
        columns[i / n][i % n] = 0;
      LOBATTO_ROLLED
      for (int i = 0; i < n_nodes; ++i)
        for (int d = 0; d < n; ++d)
          for (int e = 0; e < n; ++e)
            columns[d][e] += (d == 0 ? derivatives : values)[x * n_nodes + i] * along[d][i * n + e];
      visit(line * n_points + x, columns);
    }
  }
};

/// What is to be described of a batch, and where to.
template <typename Number>
struct BatchNumbers
{
  Geometry form;
  const Index *cells;
  Index n_cells;
  /// Of a cell: [entry][point], with the points in the back end's order.
  Index n_numbers;
  PointLayout layout;
  Number *result;

  /// Spare lanes repeat the last cell.
  Index cell(const Index k) const { return cells[k < n_cells ? k : n_cells - 1]; }
  Number *numbers(const Index k) const { return result + layout.interleave(k, 0, n_numbers); }
};

template <typename Number>
struct DescribeStraightCells
{
  ShapesView shapes;
  BatchNumbers<Number> batch;

  void operator()(const Size k) const
  {
    const Index cell = batch.cell(k), dim = shapes.dim;
    const bool is_affine = batch.form == Geometry::affine;
    Number *numbers = batch.numbers(k);
    // The columns of an affine map are its vectors 1, 2 and 4.
    const bool is_turned = is_affine && shapes.kinds[cell] == Geometry::box;
    const double *record = shapes.records + shapes.starts[cell] + (is_turned ? 2 * dim : dim);
    LOBATTO_ROLLED
    for (Index i = 0; i < batch.n_numbers; ++i)
      numbers[Size(i) * batch.layout.lanes] =
          static_cast<Number>(record[is_affine && !is_turned && i >= 6 ? i + 3 : i]);
  }
};
} // namespace lobatto::internal
