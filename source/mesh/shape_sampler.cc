#include "mesh/shape_sampler.h"

#include "base/fail.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
ShapeSampler::Axes axes_of_rule(const int dim, const Rule &rule, const int face)
{
  ShapeSampler::Axes axes = {{{0}, {0}, {0}}};
  for (int d = 0; d < dim; ++d)
    axes[d] = face >= 0 && d == face / 2 ? std::vector<double>{double(face % 2)} : rule.points;
  return axes;
}
} // namespace

ShapeSampler::ShapeSampler(const CellShapes &shapes, const Rule &rule, const int face)
    : ShapeSampler(shapes, axes_of_rule(shapes.dimension(), rule, face))
{
}

ShapeSampler::ShapeSampler(const CellShapes &shapes, const Axes &axes)
    : shapes(shapes), dim(shapes.dimension())
{
  for (int d = 0; d < dim; ++d) {
    values[d] = lagrange_values(shapes.nodes, axes[d]);
    derivatives[d] = lagrange_derivatives(shapes.nodes, axes[d]);
  }
  for (const double z : axes[2])
    for (const double y : axes[1])
      for (const double x : axes[0]) {
        const std::array<double, 3> point = {{x, y, z}};
        points.insert(points.end(), point.begin(), point.begin() + dim);
      }
  position_results.resize(points.size());
  jacobian_results.resize(points.size() * dim);
}

// The last axis comes first, where the inner loop is longest.
const std::vector<double> &ShapeSampler::evaluate(const Index cell, const int axis)
{
  const double *in = shapes.curvature(cell);
  const Size n = shapes.nodes.size();
  Size n_outer = 1, inner = Size(dim) * power(int(n), dim - 1);
  for (int d = dim - 1; d >= 0; --d, inner /= n) {
    const Matrix &matrix = d == axis ? derivatives[d] : values[d];
    swept[d].resize(n_outer * matrix.n_rows * inner);
    apply_along_axis(matrix, n_outer, inner, in, swept[d].data());
    in = swept[d].data();
    n_outer *= matrix.n_rows;
  }
  return swept[0];
}

const std::vector<double> &ShapeSampler::positions(const Index cell)
{
  if (shapes.kind(cell) != Geometry::curved) {
    const MultilinearMap map = shapes.map(cell);
    for (Size i = 0; i < points.size(); i += dim)
      map.position(&points[i], &position_results[i]);
  } else if (shapes.is_polynomial()) {
    const std::vector<double> &offsets = evaluate(cell, -1);
    for (Size i = 0; i < points.size(); i += dim)
      for (int e = 0; e < dim; ++e)
        position_results[i + e] = shapes.origin(cell)[e] + offsets[i + e];
  } else
    std::copy_n(shapes.curvature(cell) + jacobian_results.size(), points.size(),
                position_results.begin());
  return position_results;
}

const std::vector<double> &ShapeSampler::jacobians(const Index cell)
{
  if (shapes.kind(cell) != Geometry::curved) {
    const MultilinearMap map = shapes.map(cell);
    for (Size i = 0; i < points.size(); i += dim)
      map.jacobian(&points[i], &jacobian_results[i * dim]);
  } else if (shapes.is_polynomial())
    for (int d = 0; d < dim; ++d) {
      const std::vector<double> &column = evaluate(cell, d);
      for (Size i = 0; i < points.size(); i += dim)
        for (int e = 0; e < dim; ++e)
          jacobian_results[(i + d) * dim + e] = column[i + e];
    }
  else
    std::copy_n(shapes.curvature(cell), jacobian_results.size(), jacobian_results.begin());
  return jacobian_results;
}

void ShapeSampler::require_positive(const Index cell)
{
  if (shapes.kind(cell) == Geometry::cartesian ||
      (shapes.kind(cell) != Geometry::curved && shapes.map(cell).is_clearly_positive()))
    return;
  const std::vector<double> &columns = jacobians(cell);
  std::array<double, 9> scratch{};
  for (Size i = 0; i < columns.size(); i += Size(dim) * dim) {
    const double determinant = adjugate_of_columns(dim, &columns[i], scratch.data());
    if (determinant > 0)
      continue;
    const std::array<double, 3> middle = {{0.5, 0.5, 0.5}};
    shapes.map(cell).position(middle.data(), scratch.data());
    std::ostringstream centre;
    for (int e = 0; e < dim; ++e)
      centre << (e > 0 ? ", " : "") << scratch[e];
    fail("The cell at (", centre.str(), ") is inverted or degenerate: its Jacobian determinant is ",
         determinant, " at a quadrature point.");
  }
}
} // namespace lobatto::internal
