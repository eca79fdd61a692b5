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

/// Finds the first curved cell whose determinant is not positive at some point. An item is a line.
struct FindInvertedCell
{
  ShapesView shapes;
  Index n_lines;
  Index *first;

  template <int dim>
  void check(const Index cell, const Index line) const
  {
    shapes.visit_line<dim>(cell, line, [&](Index /*point*/, const double(&columns)[dim][dim]) {
      double adjugate[dim][dim];
      if (!(adjugate_of(columns, adjugate) > 0))
        lower_atomically(first, cell);
    });
  }

  void operator()(const Size item) const
  {
    const Index cell = item / n_lines, line = item % n_lines;
    if (shapes.kinds[cell] == Geometry::curved)
      shapes.dim == 3   ? check<3>(cell, line)
      : shapes.dim == 2 ? check<2>(cell, line)
                        : check<1>(cell, line);
  }
};

/// The numbers of a batch in one form. An item is a straight cell, or a line of a curved one.
template <typename Number>
struct DescribeShapes
{
  ShapesView shapes;
  Geometry form;
  /// Spare lanes repeat the last cell.
  const Index *cells;
  Index n_cells, n_lines;
  /// Of a cell: [entry][point], with the points in the back end's order.
  Index n_numbers;
  PointLayout layout;
  Number *result;

  template <int dim>
  void describe_line(const Index cell, const Index line, Number *numbers) const
  {
    shapes.visit_line<dim>(cell, line, [&](const Index point, const double(&columns)[dim][dim]) {
      Size next = layout.order(point);
      const auto put = [&](const double value) {
        numbers[next * layout.lanes] = static_cast<Number>(value);
        next += layout.n_points;
      };
      for (int i = 0; form == Geometry::curved && i < dim * dim; ++i)
        put(columns[i / dim][i % dim]);
      double adjugate[dim][dim];
      const double determinant = adjugate_of(columns, adjugate), inverse = 1 / determinant;
      for (int d = 0; form == Geometry::metric && d < dim; ++d)
        for (int e = 0; e <= d; ++e) {
          double product = 0;
          for (int k = 0; k < dim; ++k)
            product += adjugate[d][k] * adjugate[e][k];
          put(product * inverse);
        }
      if (next < n_numbers)
        put(determinant);
    });
  }

  void operator()(const Size item) const
  {
    const Index k = n_lines > 1 ? item / n_lines : item, line = item - Size(k) * n_lines;
    const Index cell = cells[k < n_cells ? k : n_cells - 1], dim = shapes.dim;
    Number *numbers = result + layout.interleave(k, 0, n_numbers);
    if (shapes.kinds[cell] == Geometry::curved)
      return dim == 3   ? describe_line<3>(cell, line, numbers)
             : dim == 2 ? describe_line<2>(cell, line, numbers)
                        : describe_line<1>(cell, line, numbers);
    // The columns of an affine map are its vectors 1, 2 and 4.
    const bool is_turned = form == Geometry::affine && shapes.kinds[cell] == Geometry::box;
    const double *record = shapes.records + shapes.starts[cell] + (is_turned ? 2 * dim : dim);
    LOBATTO_ROLLED
    for (Index i = 0; i < n_numbers; ++i)
      numbers[Size(i) * layout.lanes] =
          static_cast<Number>(record[form == Geometry::affine && !is_turned && i >= 6 ? i + 3 : i]);
  }
};

/// `Geometry::polynomial`. An item is one of its numbers.
template <typename Number>
struct DescribePolynomials
{
  ShapesView shapes;
  const Index *cells;
  /// [power][node]
  const double *to_powers;
  Number *result;

  void operator()(const Size item) const
  {
    const Size n = shapes.n_nodes, term = item / 3 % (n * n * n);
    const double *x = to_powers + term % n * n, *y = to_powers + term / n % n * n,
                 *z = to_powers + term / n / n * n;
    const double *support =
        shapes.records + shapes.starts[cells[item / 3 / (n * n * n)]] + (3 << 3) + item % 3;
    double sum = 0;
    LOBATTO_ROLLED
    for (Size row = 0; row < n * n; ++row) {
      double along = 0;
      LOBATTO_ROLLED
      for (Size i = 0; i < n; ++i)
        along += x[i] * support[3 * (row * n + i)];
      sum += y[row % n] * z[row / n] * along;
    }
    result[item] = static_cast<Number>(sum);
  }
};
} // namespace lobatto::internal
