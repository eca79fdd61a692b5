#include "mesh/cell_shapes.h"

#include "base/fail.h"
#include "base/huge_pages.h"
#include "mesh/grid_index.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace lobatto::internal
{
namespace
{
double largest_entry(const double *vector, const int dim)
{
  double largest = 0;
  for (int e = 0; e < dim; ++e)
    largest = std::max(largest, std::abs(vector[e]));
  return largest;
}

template <int dim>
double adjugate_in(const double *columns, double *adjugate)
{
  using Square = double[dim][dim];
  return adjugate_of(*reinterpret_cast<const Square *>(columns),
                     *reinterpret_cast<Square *>(adjugate));
}

template <int dim>
void jacobian_in(const double *coefficients, const double *xi, double *columns)
{
  std::array<double, 1 << dim> monomials{};
  monomials[0] = 1;
  for (int d = 0; d < dim; ++d)
    for (int m = 0; m < 1 << d; ++m)
      monomials[m + (1 << d)] = monomials[m] * xi[d];
#pragma GCC unroll 9
  for (int i = 0; i < dim * dim; ++i) {
    const int d = i / dim, e = i % dim;
    double sum = 0;
#pragma GCC unroll 8
    for (int m = 0; m < 1 << dim; ++m)
      if ((m >> d & 1) != 0)
        sum += coefficients[m * dim + e] * monomials[m - (1 << d)];
    columns[i] = sum;
  }
}

/// A sufficient test. J is a convex combination of the corners' Jacobians, so it stays regular if
/// each of those differs from the centre's by less than that can bear: ‖J_centre⁻¹ J - I‖ < 1.
bool is_clearly_positive(const MultilinearMap &map)
{
  const int dim = map.dim;
  std::array<double, 9> columns{}, adjugate{};
  map.jacobian(std::array<double, 3>{{0.5, 0.5, 0.5}}.data(), columns.data());
  const double determinant = adjugate_of_columns(dim, columns.data(), adjugate.data());
  for (int v = 0; v < 1 << dim; ++v) {
    map.jacobian(std::array<double, 3>{{double(v & 1), double(v >> 1 & 1), double(v >> 2)}}.data(),
                 columns.data());
    for (int d = 0; d < dim; ++d) {
      double row_sum = 0;
      for (int k = 0; k < dim; ++k)
        row_sum +=
            std::abs(std::inner_product(&adjugate[Size(d) * dim], &adjugate[Size(d) * dim] + dim,
                                        &columns[Size(k) * dim], d == k ? -determinant : 0.));
      if (!(row_sum < determinant))
        return false;
    }
  }
  return true;
}
} // namespace

MultilinearMap MultilinearMap::through(const int dim, const double *vertices)
{
  // Differences of neighbours come first, which keeps the cell's distance from the origin out.
  MultilinearMap map{dim};
  std::copy_n(vertices, dim << dim, map.coefficients.begin());
  for (int d = 0; d < dim; ++d)
    for (int m = 0; m < 1 << dim; ++m)
      for (int e = 0; (m >> d & 1) != 0 && e < dim; ++e)
        map(m, e) -= map(m - (1 << d), e);
  return map;
}

Geometry MultilinearMap::classify() const
{
  const auto length = [&](const int m) { return largest_entry(&coefficients[Size(m) * dim], dim); };
  for (int m = 3; m < 1 << dim; ++m)
    for (int d = 0; d < dim; ++d)
      if ((m >> d & 1) != 0 && m != 1 << d && length(m) > geometric_round_off * length(1 << d))
        return Geometry::multilinear;
  for (int d = 0; d < dim; ++d)
    for (int e = 0; e < dim; ++e)
      if (e == d ? !((*this)(1 << d, d) > 0)
                 : std::abs((*this)(1 << d, e)) >
                       geometric_round_off * std::min(length(1 << d), length(1 << e)))
        return Geometry::affine;
  return Geometry::cartesian;
}

void MultilinearMap::position(const double *xi, double *x) const
{
  for (int e = 0; e < dim; ++e) {
    std::array<double, 8> partial{};
    for (int m = 0; m < 1 << dim; ++m)
      partial[m] = (*this)(m, e);
    for (int d = dim - 1; d >= 0; --d)
      for (int m = 0; m < 1 << d; ++m)
        partial[m] += xi[d] * partial[m + (1 << d)];
    x[e] = partial[0];
  }
}

void MultilinearMap::jacobian(const double *xi, double *columns) const
{
  (dim == 3   ? jacobian_in<3>
   : dim == 2 ? jacobian_in<2>
              : jacobian_in<1>)(coefficients.data(), xi, columns);
}

double adjugate_of_columns(const int dim, const double *columns, double *adjugate)
{
  return (dim == 3   ? adjugate_in<3>
          : dim == 2 ? adjugate_in<2>
                     : adjugate_in<1>)(columns, adjugate);
}

std::vector<double> tensor_points(const int dim, const std::vector<double> &points_1d)
{
  const int n = static_cast<int>(points_1d.size());
  std::vector<double> points;
  for (int i = 0; i < power(n, dim); ++i)
    for (int d = 0; d < dim; ++d)
      points.push_back(points_1d[grid_point(i, n)[d]]);
  return points;
}

CellShapes::CellShapes(const int dim, const Rule &rule)
    : dim(dim), points_1d(rule.points), reference_points(tensor_points(dim, rule.points))
{
}

std::vector<double> &CellShapes::append(const Geometry kind, const MultilinearMap &map,
                                        const Size n_more)
{
  const Size length = (dim << dim) + n_more;
  if (blocks.empty() || blocks.back().size() + length > blocks.back().capacity())
    blocks.push_back(large_vector<double>(
        std::max(length, Size(4096) << std::min<Size>(2 * blocks.size(), 12))));
  std::vector<double> &block = blocks.back();
  kinds.push_back(kind);
  starts.push_back({Index(blocks.size() - 1), Index(block.size())});
  block.insert(block.end(), map.coefficients.begin(),
               map.coefficients.begin() + (kind == Geometry::cartesian ? dim : dim << dim));
  for (int d = 0; kind == Geometry::cartesian && d < dim; ++d)
    block.push_back(map(1 << d, d));
  return block;
}

void CellShapes::add(const MultilinearMap &map)
{
  append(map.classify(), map, 0);
}

bool CellShapes::matches(const MultilinearMap &map, const std::vector<double> &jacobians,
                         const std::vector<double> &positions) const
{
  std::array<double, 9> expected{};
  for (Size point = 0; point < n_points(); ++point) {
    map.jacobian(&reference_points[point * dim], expected.data());
    for (int i = 0; i < dim * dim; ++i)
      if (!(std::abs(jacobians[point * dim * dim + i] - expected[i]) <=
            geometric_round_off * largest_entry(&expected[i - i % dim], dim)))
        return false;
    const double size = largest_entry(expected.data(), dim * dim);
    map.position(&reference_points[point * dim], expected.data());
    for (int e = 0; !positions.empty() && e < dim; ++e)
      if (!(std::abs(positions[point * dim + e] - expected[e]) <=
            geometric_round_off * size +
                16 * std::numeric_limits<double>::epsilon() * std::abs(expected[e])))
        return false;
  }
  return true;
}

void CellShapes::add(const MultilinearMap &map, const std::vector<double> &jacobians,
                     const std::vector<double> &positions)
{
  if (matches(map, jacobians, positions))
    return add(map);
  curved = true;
  std::vector<double> &block = append(Geometry::curved, map, jacobians.size() + positions.size());
  block.insert(block.end(), jacobians.begin(), jacobians.end());
  block.insert(block.end(), positions.begin(), positions.end());
}

MultilinearMap CellShapes::map(const Index cell) const
{
  MultilinearMap map{dim};
  const bool cartesian = kind(cell) == Geometry::cartesian;
  std::copy_n(record(cell), cartesian ? dim : dim << dim, map.coefficients.begin());
  for (int d = 0; cartesian && d < dim; ++d)
    map(1 << d, d) = width(cell, d);
  return map;
}

void CellShapes::jacobians(const Index cell, const std::vector<double> &points,
                           std::vector<double> &result) const
{
  result.resize(points.size() * dim);
  if (kind(cell) == Geometry::curved) {
    std::copy_n(record(cell) + (dim << dim), result.size(), result.begin());
    return;
  }
  const MultilinearMap cell_map = map(cell);
  for (Size point = 0; point < points.size() / dim; ++point)
    cell_map.jacobian(&points[point * dim], &result[point * dim * dim]);
}

void CellShapes::positions(const Index cell, const std::vector<double> &points,
                           std::vector<double> &result) const
{
  result.resize(points.size());
  if (kind(cell) == Geometry::curved) {
    std::copy_n(record(cell) + (dim << dim) + result.size() * dim, result.size(), result.begin());
    return;
  }
  const MultilinearMap cell_map = map(cell);
  for (Size point = 0; point < points.size() / dim; ++point)
    cell_map.position(&points[point * dim], &result[point * dim]);
}

void CellShapes::require_positive(const Index cell) const
{
  if (kind(cell) == Geometry::cartesian ||
      (kind(cell) != Geometry::curved && is_clearly_positive(map(cell))))
    return;
  thread_local std::vector<double> columns;
  jacobians(cell, reference_points, columns);
  std::array<double, 9> scratch{};
  for (Size point = 0; point < n_points(); ++point) {
    const double determinant =
        adjugate_of_columns(dim, &columns[point * dim * dim], scratch.data());
    if (determinant > 0)
      continue;
    const std::array<double, 3> middle = {{0.5, 0.5, 0.5}};
    map(cell).position(middle.data(), scratch.data());
    std::ostringstream centre;
    for (int e = 0; e < dim; ++e)
      centre << (e > 0 ? ", " : "") << scratch[e];
    fail("The cell at (", centre.str(), ") is inverted or degenerate: its Jacobian determinant is ",
         determinant, " at a quadrature point.");
  }
}
} // namespace lobatto::internal
