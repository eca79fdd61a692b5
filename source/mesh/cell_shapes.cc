#include "mesh/cell_shapes.h"

#include "mesh/grid_index.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lobatto::internal
{
std::vector<double> tensor_points(const int dim, const std::vector<double> &points_1d)
{
  const int n = static_cast<int>(points_1d.size());
  std::vector<double> points;
  for (int i = 0; i < power(n, dim); ++i)
    for (int d = 0; d < dim; ++d)
      points.push_back(points_1d[grid_point(i, n)[d]]);
  return points;
}

CellShapes::CellShapes(const int dim, const Rule &rule, std::vector<double> support_nodes,
                       const Size n_cells)
    : points_1d(rule.points), nodes(std::move(support_nodes)), dim(dim), n_expected(n_cells),
      reference_points(tensor_points(dim, nodes.empty() ? points_1d : nodes))
{
  kinds.reserve(n_cells);
  starts.reserve(n_cells);
}

double *CellShapes::append(const Geometry kind, const Size length)
{
  // Copying takes longer than filling, and room that stays untouched costs nothing.
  const Size start = records.size(), n_left = std::max<Size>(n_expected, size() + 1) - size();
  if (start + length > records.capacity())
    records.reserve(start +
                    std::min(n_left * length, length + std::max(7 * start, Size(1) << 25U)));
  kinds.push_back(kind);
  starts.push_back(start);
  records.resize(start + length);
  return &records[start];
}

double *CellShapes::append_curved(const MultilinearMap &map, const Size n_more)
{
  has_curved_cells = true;
  return std::copy_n(map.coefficients.begin(), dim << dim,
                     append(Geometry::curved, (dim << dim) + n_more));
}

void CellShapes::add_box(const double *origin, const double *widths)
{
  double *record = append(Geometry::cartesian, Size(2) * dim);
  for (int d = 0; d < dim; ++d) {
    record[d] = origin[d];
    record[dim + d] = widths[d];
  }
}

void CellShapes::add(const MultilinearMap &map, const Geometry kind)
{
  if (kind == Geometry::box) {
    double *record = std::copy_n(map.coefficients.begin(), dim, append(kind, Size(2 + dim) * dim));
    for (int d = 0; d < dim; ++d) {
      record[d] = map.edge_length(d);
      std::copy_n(&map.coefficients[dim << d], dim, record + Size(1 + d) * dim);
    }
    return;
  }
  if (kind != Geometry::cartesian) {
    std::copy_n(map.coefficients.begin(), dim << dim, append(kind, dim << dim));
    return;
  }
  std::array<double, 3> widths{};
  for (int d = 0; d < dim; ++d)
    widths[d] = map(1 << d, d);
  add_box(map.coefficients.data(), widths.data());
}

void CellShapes::add_polynomial(const std::vector<double> &support)
{
  const int n = static_cast<int>(nodes.size());
  std::array<double, 24> vertices{};
  for (int v = 0; v < 1 << dim; ++v)
    std::copy_n(&support[Size(dim) * (n - 1) * grid_index({{v & 1, v >> 1 & 1, v >> 2}}, n)], dim,
                &vertices[Size(v) * dim]);
  const MultilinearMap map = MultilinearMap::through(dim, vertices.data());

  MultilinearMap from_origin = map;
  std::fill_n(from_origin.coefficients.begin(), dim, 0);
  double shortest_edge = std::numeric_limits<double>::infinity();
  for (int d = 0; d < dim; ++d)
    shortest_edge = std::min(shortest_edge, largest_component(&map.coefficients[dim << d], dim));
  // A derivative magnifies a node's distance by about the degree.
  const double tolerance = geometric_round_off * shortest_edge / (n - 1);
  bool is_straight = true;
  for (Size i = 0; is_straight && n > 2 && i < support.size(); i += dim) {
    std::array<double, 3> expected{};
    from_origin.position(&reference_points[i], expected.data());
    for (int e = 0; e < dim; ++e)
      is_straight = is_straight && std::abs(support[i + e] - support[e] - expected[e]) <= tolerance;
  }
  if (is_straight)
    return add(map);
  double *offsets = append_curved(map, support.size());
  for (Size i = 0; i < support.size(); i += dim)
    for (int e = 0; e < dim; ++e)
      offsets[i + e] = support[i + e] - support[e];
}

bool CellShapes::matches(const MultilinearMap &map, const std::vector<double> &jacobians,
                         const std::vector<double> &positions) const
{
  std::array<double, 9> expected{};
  for (Size point = 0; point < reference_points.size() / dim; ++point) {
    map.jacobian(&reference_points[point * dim], expected.data());
    for (int i = 0; i < dim * dim; ++i)
      if (!(std::abs(jacobians[point * dim * dim + i] - expected[i]) <=
            geometric_round_off * largest_component(&expected[i - i % dim], dim)))
        return false;
    const double size = largest_component(expected.data(), dim * dim);
    map.position(&reference_points[point * dim], expected.data());
    for (int e = 0; !positions.empty() && e < dim; ++e)
      if (!(std::abs(positions[point * dim + e] - expected[e]) <=
            geometric_round_off * size +
                16 * std::numeric_limits<double>::epsilon() * std::abs(expected[e])))
        return false;
  }
  return true;
}

void CellShapes::add_samples(const MultilinearMap &map, const std::vector<double> &jacobians,
                             const std::vector<double> &positions)
{
  if (matches(map, jacobians, positions))
    return add(map);
  double *samples = append_curved(map, jacobians.size() + positions.size());
  std::copy(positions.begin(), positions.end(),
            std::copy(jacobians.begin(), jacobians.end(), samples));
}

MultilinearMap CellShapes::map(const Index cell) const
{
  MultilinearMap map{dim};
  std::copy_n(origin(cell), widths(cell) != nullptr ? dim : dim << dim, map.coefficients.begin());
  for (int d = 0; widths(cell) != nullptr && d < dim; ++d)
    if (kind(cell) == Geometry::cartesian)
      map(1 << d, d) = widths(cell)[d];
    else
      std::copy_n(widths(cell) + Size(1 + d) * dim, dim, &map(1 << d, 0));
  return map;
}

bool CellShapes::are_equal_boxes(const Index first, const Index count, const double tolerance) const
{
  const auto is_near = [&](const double a, const double b) {
    return std::abs(a - b) <= tolerance * b;
  };
  for (Index cell = first; cell < first + count; ++cell)
    if (const double *own = widths(cell);
        own == nullptr || !std::equal(own, own + dim, widths(first), is_near))
      return false;
  return true;
}
} // namespace lobatto::internal
