#include "multigrid/coarse_mesh.h"

#include "mesh/averaging.h"

#include <cmath>

namespace lobatto::internal
{
namespace
{
/// The short way for the most common family: equal Cartesian cells. Returns whether it is one.
bool add_joined_boxes(const Mesh &fine, const Index first, CellShapes &shapes)
{
  const double *widths = fine.shapes.widths(first), *origin = fine.shapes.origin(first);
  std::array<double, 3> joined{};
  for (int child = 0; child < 1 << fine.dim; ++child) {
    const double *own = fine.shapes.widths(first + child);
    if (fine.shapes.kind(first + child) != Geometry::cartesian)
      return false;
    for (int d = 0; d < fine.dim; ++d) {
      if (std::abs(own[d] - widths[d]) > 1e-8 * widths[d])
        return false;
      joined[d] = widths[d] + own[d];
    }
  }
  shapes.add_box(origin, joined.data());
  return true;
}

MultilinearMap map_of_parent(const Mesh &fine, const Index first_child)
{
  const int dim = fine.dim;
  std::array<double, 24> vertices{};
  for (int v = 0; v < 1 << dim; ++v) {
    const std::array<double, 3> corner = {{double(v & 1), double(v >> 1 & 1), double(v >> 2)}};
    fine.shapes.map(first_child + v).position(corner.data(), &vertices[Size(v) * dim]);
  }
  return MultilinearMap::through(dim, vertices.data());
}

/// If the family is the refinement of one multilinear cell, up to the rounding of its vertices.
bool is_refinement_of(const MultilinearMap &parent, const Mesh &fine, const Index first_child)
{
  const int dim = fine.dim;
  for (int child = 0; child < 1 << dim; ++child) {
    if (fine.shapes.kind(first_child + child) == Geometry::curved)
      return false;
    const std::array<double, 3> corner = {
        {(child & 1) / 2., (child >> 1 & 1) / 2., (child >> 2) / 2.}};
    std::array<double, 9> columns{};
    parent.jacobian(corner.data(), columns.data());
    const MultilinearMap map = fine.shapes.map(first_child + child);
    for (int d = 0; d < dim; ++d) {
      double length = 0, deviation = 0;
      for (int e = 0; e < dim; ++e) {
        length += std::abs(columns[d * dim + e]);
        deviation += std::abs(columns[d * dim + e] - 2 * map(1 << d, e));
      }
      if (deviation > 1e-8 * length)
        return false;
    }
  }
  return true;
}
} // namespace

std::shared_ptr<const Mesh> coarsen_mesh(const Mesh &fine, const Rule &fine_rule, const Rule &rule,
                                         const HostArray<Index> &first_child)
{
  const int dim = fine.dim;
  // A child is the surroundings of one coarse point, for which its centre can stand.
  const Rule child_rule = fine.shapes.is_polynomial() ? Rule{{0.5}, {1.}} : fine_rule;
  const std::array<Matrix, 2> overlaps = {
      {overlap_weights(rule, fine_rule, 1), overlap_weights(rule, child_rule, 2)}};
  std::array<ShapeSampler, 2> samplers = {{{fine.shapes, fine_rule}, {fine.shapes, child_rule}}};
  Tree tree(first_child.size() - 1);
  CellShapes shapes(dim, rule, {}, tree.size());
  std::vector<std::vector<double>> jacobians(Size(1) << dim);
  for (Index cell = 0; cell < tree.size(); ++cell) {
    const Index first = first_child[cell], n_children = first_child[cell + 1] - first;
    const bool merged = n_children > 1;
    tree[cell] = fine.tree[first].ancestor(dim, merged ? 1 : 0);
    if (merged && add_joined_boxes(fine, first, shapes))
      continue;
    const MultilinearMap map = merged ? map_of_parent(fine, first) : fine.shapes.map(first);
    if (merged ? is_refinement_of(map, fine, first) : fine.shapes.kind(first) != Geometry::curved) {
      shapes.add(map, merged ? map.classify() : fine.shapes.kind(first));
      continue;
    }
    std::vector<const double *> children;
    for (Index k = 0; k < n_children; ++k) {
      jacobians[k] = samplers[merged ? 1 : 0].jacobians(first + k);
      children.push_back(jacobians[k].data());
    }
    std::vector<double> averages =
        average_onto_coarse_points(overlaps[merged ? 1 : 0], dim, dim * dim, children);
    for (double &entry : averages)
      entry *= merged ? 2 : 1;
    shapes.add_samples(map, averages, {});
  }
  return std::make_shared<Mesh>(fine.device, std::move(tree), std::move(shapes));
}
} // namespace lobatto::internal
