// The coarse space is the fine one with further constraints: each vertex that a merged family has
// in the middle of an edge, a face or the cell is the mean of the parent's vertices around it.
// Where a neighbour still has that vertex, the constraint makes it a hanging node; elsewhere it is
// dropped.

#include "base/gauss.h"
#include "setup/coarsening.h"
#include "setup/grid_index.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// One of the 3^dim vertices of a family.
struct FamilyVertex
{
  int child, node;
  /// The parent's vertices whose mean it is.
  std::vector<int> corners;
};

std::vector<FamilyVertex> middle_vertices(const int dim)
{
  std::vector<FamilyVertex> vertices;
  for (int i = 0; i < power(3, dim); ++i) {
    const GridPoint point = grid_point(i, 3);
    FamilyVertex vertex{0, 0, {}};
    for (int d = 0; d < dim; ++d) {
      vertex.child |= point[d] / 2 << d;
      vertex.node |= std::min(point[d], 1) << d;
    }
    for (int corner = 0; corner < 1 << dim; ++corner)
      if ((corner & vertex.child) == vertex.child && (corner | vertex.node) == vertex.node)
        vertex.corners.push_back(corner);
    if (vertex.corners.size() > 1)
      vertices.push_back(vertex);
  }
  return vertices;
}

class FamilyMerger
{
public:
  FamilyMerger(const Discretisation &fine, Discretisation &coarse)
      : fine(fine), coarse(coarse), middles(middle_vertices(fine.dim))
  {
  }

  /// A family stays if merging would set a fixed vertex free, which could leave the coarse operator
  /// far softer than the fine one.
  bool can_merge(const Index first) const
  {
    if (!starts_uniform_block(fine.tree, fine.dim, first, 1))
      return false;
    for (Index c = 0; c < fine.n_components; ++c)
      for (const FamilyVertex &middle : middles)
        if (is_fixed(dof(first + middle.child, c, middle.node)) &&
            std::any_of(middle.corners.begin(), middle.corners.end(), [&](const int corner) {
              return !fine.constraints.has(dof(first + corner, c, corner));
            }))
          return false;
    return true;
  }

  void add_cell(const Index first, const bool merged)
  {
    coarse.tree.push_back(fine.tree[first].ancestor(fine.dim, merged ? 1 : 0));
    for (Index c = 0; c < fine.n_components; ++c)
      for (int corner = 0; corner < 1 << fine.dim; ++corner)
        coarse.cell_dofs.push_back(dof(first + (merged ? corner : 0), c, corner));
  }

  /// Only for the vertices that are still `named`.
  void constrain_middles(const Index first, const std::vector<bool> &named)
  {
    for (Index c = 0; c < fine.n_components; ++c)
      for (const FamilyVertex &middle : middles) {
        const Index constrained = dof(first + middle.child, c, middle.node);
        if (!named[constrained] || coarse.constraints.has(constrained))
          continue;
        Line mean;
        for (const int corner : middle.corners)
          mean.push_back({dof(first + corner, c, corner), 1. / double(middle.corners.size())});
        simplify(mean, 0);
        coarse.constraints.set(constrained, std::move(mean));
      }
  }

private:
  bool is_fixed(const Index dof) const { return direct_index(fine.constraints, dof) == no_index; }

  /// A periodic image becomes its master, so that a family's constraints reach the other side.
  Index dof(const Index cell, const Index component, const int node) const
  {
    const Index own = fine.list(cell, component)[node],
                direct = direct_index(fine.constraints, own);
    return direct == no_index || direct == needs_line ? own : direct;
  }

  const Discretisation &fine;
  Discretisation &coarse;
  std::vector<FamilyVertex> middles;
};

/// The DoFs that may outlive the merge on this rank or another.
std::vector<bool> named_dofs(const Discretisation &coarse)
{
  std::vector<bool> named(coarse.dofs.size());
  for (const Index dof : coarse.cell_dofs)
    named[dof] = true;
  for (const Index dof : coarse.constraints.dofs())
    for (const Term &term : *coarse.constraints.find(dof))
      named[term.dof] = true;
  std::fill(named.begin() + coarse.dofs.n_owned(), named.end(), true);
  coarse.dofs.flag_at_owners(named);
  return named;
}
} // namespace

Coarsening merge_families(const Discretisation &fine)
{
  Coarsening result;
  Discretisation &coarse = result.coarse;
  coarse.dim = fine.dim;
  coarse.n_components = fine.n_components;
  coarse.basis = standard_basis(1);
  coarse.dofs = fine.dofs;
  coarse.constraints = fine.constraints;

  FamilyMerger merger(fine, coarse);
  std::vector<Index> families;
  for (Index cell = 0; cell < fine.n_cells();) {
    const bool merged = merger.can_merge(cell);
    merger.add_cell(cell, merged);
    result.first_child.push_back(cell);
    if (merged)
      families.push_back(cell);
    cell += merged ? 1U << fine.dim : 1;
  }
  result.first_child.push_back(fine.n_cells());

  const std::vector<bool> named = named_dofs(coarse);
  for (const Index first : families)
    merger.constrain_middles(first, named);
  coarse.constraints.push_to_owners(coarse.dofs);
  complete_coarsening(fine, result);
  return result;
}
} // namespace lobatto::internal
