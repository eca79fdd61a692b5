#pragma once

#include "backend/elementwise/shape_entries.h"

namespace lobatto::internal
{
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

/// An item is a line.
template <typename Number>
struct DescribeCurvedCells
{
  ShapesView shapes;
  BatchNumbers<Number> batch;
  Index n_lines;

  template <int dim>
  void describe_line(const Index cell, const Index line, Number *numbers) const
  {
    const PointLayout &layout = batch.layout;
    shapes.visit_line<dim>(cell, line, [&](const Index point, const double(&columns)[dim][dim]) {
      Size next = layout.order(point);
      const auto put = [&](const double value) {
        numbers[next * layout.lanes] = static_cast<Number>(value);
        next += layout.n_points;
      };
      for (int i = 0; batch.form == Geometry::curved && i < dim * dim; ++i)
        put(columns[i / dim][i % dim]);
      double adjugate[dim][dim];
      const double determinant = adjugate_of(columns, adjugate), inverse = 1 / determinant;
      for (int d = 0; batch.form == Geometry::metric && d < dim; ++d)
        for (int e = 0; e <= d; ++e) {
          double product = 0;
          for (int k = 0; k < dim; ++k)
            product += adjugate[d][k] * adjugate[e][k];
          put(product * inverse);
        }
      if (next < batch.n_numbers)
        put(determinant);
    });
  }

  void operator()(const Size item) const
  {
    const Index k = item / n_lines, line = item % n_lines, cell = batch.cell(k);
    shapes.dim == 3   ? describe_line<3>(cell, line, batch.numbers(k))
    : shapes.dim == 2 ? describe_line<2>(cell, line, batch.numbers(k))
                      : describe_line<1>(cell, line, batch.numbers(k));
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
