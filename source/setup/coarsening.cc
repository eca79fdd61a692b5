#include "setup/coarsening.h"

#include "base/huge_pages.h"
#include "setup/grid_index.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
namespace
{
/// The part of [0, 1] that is nearer to `points[i]` than to the others.
std::pair<double, double> surroundings(const std::vector<double> &points, const Size i)
{
  std::pair<double, double> interval(0, 1);
  for (const double other : points)
    if (other < points[i])
      interval.first = std::max(interval.first, (other + points[i]) / 2);
    else if (other > points[i])
      interval.second = std::min(interval.second, (other + points[i]) / 2);
  return interval;
}

void drop_unused_dofs(Discretisation &space)
{
  const DofTable &all = space.dofs;
  std::vector<bool> used(all.size());
  for (const Index dof : space.cell_dofs)
    used[dof] = true;
  all.flag_at_owners(used);
  for (const Index dof : space.constraints.dofs())
    if (used[dof])
      for (const Term &term : *space.constraints.find(dof))
        used[term.dof] = true;
  all.flag_at_owners(used);

  std::vector<GlobalIndex> owned;
  std::vector<Index> numbers = large_vector(all.size(), no_index);
  for (Index dof = 0; dof < all.n_owned(); ++dof)
    if (used[dof]) {
      numbers[dof] = static_cast<Index>(owned.size());
      owned.push_back(all.name(dof));
    }
  DofTable kept(all.communicator(), std::move(owned));
  for (Index dof = all.n_owned(); dof < all.size(); ++dof)
    if (used[dof])
      numbers[dof] = kept.find_or_add(all.name(dof), all.owner(dof));

  Lines constraints;
  for (const Index dof : space.constraints.dofs())
    if (used[dof]) {
      Line line = *space.constraints.find(dof);
      for (Term &term : line)
        term.dof = numbers[term.dof];
      constraints.set(numbers[dof], std::move(line));
    }
  for (Index &dof : space.cell_dofs)
    dof = numbers[dof];
  space.dofs = std::move(kept);
  space.constraints = std::move(constraints);
}

MultilinearMap map_of_parent(const Discretisation &fine, const Index first_child)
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
bool is_refinement_of(const MultilinearMap &parent, const Discretisation &fine,
                      const Index first_child)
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

/// Cells that are not multilinear get their children's averaged Jacobians, which follow a curved
/// boundary better than their own vertices would.
void derive_shapes(const Discretisation &fine, Coarsening &coarsening)
{
  Discretisation &coarse = coarsening.coarse;
  const int dim = fine.dim;
  const std::array<Matrix, 2> overlaps = {{overlap_weights(coarse.basis.rule, fine.basis.rule, 1),
                                           overlap_weights(coarse.basis.rule, fine.basis.rule, 2)}};
  coarse.shapes = CellShapes(dim, coarse.basis.rule);
  std::vector<std::vector<double>> jacobians(Size(1) << dim);
  for (Index cell = 0; cell < coarse.n_cells(); ++cell) {
    const Index first = coarsening.first_child[cell];
    const Index n_children = coarsening.first_child[cell + 1] - first;
    const bool merged = n_children > 1;
    const MultilinearMap map = merged ? map_of_parent(fine, first) : fine.shapes.map(first);
    if (merged ? is_refinement_of(map, fine, first) : fine.shapes.kind(first) != Geometry::curved) {
      coarse.shapes.add(map);
      continue;
    }
    std::vector<const double *> children;
    for (Index k = 0; k < n_children; ++k) {
      fine.shapes.jacobians(first + k, jacobians[k]);
      children.push_back(jacobians[k].data());
    }
    std::vector<double> averages =
        average_onto_coarse_points(overlaps[merged ? 1 : 0], dim, dim * dim, children);
    for (double &entry : averages)
      entry *= merged ? 2 : 1;
    coarse.shapes.add(map, averages, {});
  }
}
} // namespace

void choose_brick_cells(Discretisation &space)
{
  space.brick_widths.assign(space.n_cells(), {});
  for (Index cell = 0; cell < space.n_cells(); ++cell)
    if (space.shapes.kind(cell) == Geometry::cartesian &&
        std::none_of(
            space.list(cell), space.list(cell) + space.n_cell_dofs(),
            [&](const Index dof) { return direct_index(space.constraints, dof) == needs_line; }))
      for (int d = 0; d < space.dim; ++d)
        space.brick_widths[cell][d] = space.shapes.width(cell, d);
}

Matrix overlap_weights(const Rule &coarse, const Rule &fine, const int n_halves)
{
  const int n_fine = static_cast<int>(fine.points.size());
  Matrix weights(static_cast<int>(coarse.points.size()), n_halves * n_fine);
  for (int i = 0; i < weights.n_rows; ++i) {
    const auto [low, high] = surroundings(coarse.points, i);
    for (int j = 0; j < weights.n_columns; ++j) {
      const auto [fine_low, fine_high] = surroundings(fine.points, j % n_fine);
      const int half = j / n_fine;
      weights(i, j) = std::max(0., std::min(high, (half + fine_high) / n_halves) -
                                       std::max(low, (half + fine_low) / n_halves)) /
                      (high - low);
    }
  }
  return weights;
}

std::vector<double> average_onto_coarse_points(const Matrix &overlap, const int dim,
                                               const int width,
                                               const std::vector<const double *> &children)
{
  const int n = overlap.n_columns, n_fine = children.size() > 1 ? n / 2 : n;
  std::vector<double> joined(Size(width) * power(n, dim));
  for (int i = 0; i < power(n, dim); ++i) {
    GridPoint point = grid_point(i, n);
    int child = 0;
    for (int d = 0; d < dim; ++d) {
      child |= point[d] / n_fine << d;
      point[d] %= n_fine;
    }
    if (children[child] != nullptr)
      std::copy_n(children[child] + Size(width) * grid_index(point, n_fine), width,
                  &joined[Size(width) * i]);
  }
  return apply_tensor_product(overlap, dim, width, std::move(joined));
}

void complete_coarsening(const Discretisation &fine, Coarsening &coarsening)
{
  Discretisation &coarse = coarsening.coarse;
  coarse.constraints.close(coarse.dofs);
  drop_unused_dofs(coarse);
  derive_shapes(fine, coarsening);
  choose_brick_cells(coarse);
}
} // namespace lobatto::internal
