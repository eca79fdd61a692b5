#include "multigrid/coarsening.h"

#include "base/huge_pages.h"
#include "mesh/averaging.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
void drop_unused_dofs(Numbering &numbering)
{
  const DofTable &all = numbering.dofs;
  std::vector<bool> used(all.size());
  for (const Index dof : numbering.cell_dofs)
    used[dof] = true;
  all.flag_at_owners(used);
  for (const Index dof : numbering.constraints.dofs())
    if (used[dof])
      for (const Summand &summand : *numbering.constraints.find(dof))
        used[summand.dof] = true;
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

  Substitutions constraints;
  for (const Index dof : numbering.constraints.dofs())
    if (used[dof]) {
      Combination combination = *numbering.constraints.find(dof);
      for (Summand &summand : combination)
        summand.dof = numbers[summand.dof];
      constraints.set(numbers[dof], std::move(combination));
    }
  for (Index &dof : numbering.cell_dofs)
    dof = numbers[dof];
  numbering.dofs = std::move(kept);
  numbering.constraints = std::move(constraints);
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

/// Cells that are not multilinear get their children's averaged Jacobians, which follow a curved
/// boundary better than their own vertices would.
std::shared_ptr<const Mesh> coarsen_mesh(const Mesh &fine, const Rule &fine_rule, const Rule &rule,
                                         const std::vector<Index> &first_child)
{
  const int dim = fine.dim;
  const std::array<Matrix, 2> overlaps = {
      {overlap_weights(rule, fine_rule, 1), overlap_weights(rule, fine_rule, 2)}};
  const std::vector<double> fine_points = tensor_points(dim, fine_rule.points);
  std::vector<TreePosition> tree;
  CellShapes shapes(dim, rule);
  std::vector<std::vector<double>> jacobians(Size(1) << dim);
  for (Index cell = 0; cell + 1 < first_child.size(); ++cell) {
    const Index first = first_child[cell], n_children = first_child[cell + 1] - first;
    const bool merged = n_children > 1;
    tree.push_back(fine.tree[first].ancestor(dim, merged ? 1 : 0));
    const MultilinearMap map = merged ? map_of_parent(fine, first) : fine.shapes.map(first);
    if (merged ? is_refinement_of(map, fine, first) : fine.shapes.kind(first) != Geometry::curved) {
      shapes.add(map);
      continue;
    }
    std::vector<const double *> children;
    for (Index k = 0; k < n_children; ++k) {
      fine.shapes.jacobians(first + k, fine_points, jacobians[k]);
      children.push_back(jacobians[k].data());
    }
    std::vector<double> averages =
        average_onto_coarse_points(overlaps[merged ? 1 : 0], dim, dim * dim, children);
    for (double &entry : averages)
      entry *= merged ? 2 : 1;
    shapes.add(map, averages, {});
  }
  return std::make_shared<Mesh>(fine.device, std::move(tree), std::move(shapes));
}

/// Cells with hanging nodes stay out, since a brick would send those down the general path.
BrickWidths choose_brick_cells(const Mesh &mesh, const Numbering &numbering)
{
  BrickWidths widths(mesh.n_cells());
  for (Index cell = 0; cell < mesh.n_cells(); ++cell)
    if (mesh.shapes.kind(cell) == Geometry::cartesian &&
        std::none_of(numbering.list(cell), numbering.list(cell) + numbering.n_cell_dofs(),
                     [&](const Index dof) {
                       return direct_index(numbering.constraints, dof) == needs_combination;
                     }))
      for (int d = 0; d < mesh.dim; ++d)
        widths[cell][d] = mesh.shapes.width(cell, d);
  return widths;
}
} // namespace

void complete_coarsening(const FunctionSpace &fine, Coarsening &coarse)
{
  coarse.numbering.constraints.close(coarse.numbering.dofs);
  drop_unused_dofs(coarse.numbering);
  const bool keeps_cells = coarse.first_child.size() == fine.mesh->n_cells() + Size(1);
  coarse.mesh =
      keeps_cells && fine.mesh->serves(coarse.basis.rule)
          ? fine.mesh
          : coarsen_mesh(*fine.mesh, fine.basis.rule, coarse.basis.rule, coarse.first_child);
}

std::vector<Index> same_cells(const Mesh &mesh)
{
  std::vector<Index> first_child(mesh.n_cells() + 1);
  std::iota(first_child.begin(), first_child.end(), 0);
  return first_child;
}

std::shared_ptr<const FunctionSpace> make_coarse_space(std::shared_ptr<const Mesh> mesh,
                                                       Basis basis, Numbering numbering)
{
  BrickWidths widths = choose_brick_cells(*mesh, numbering);
  return std::make_shared<FunctionSpace>(std::move(mesh), std::move(basis), std::move(numbering),
                                         std::move(widths));
}
} // namespace lobatto::internal
