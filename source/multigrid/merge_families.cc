// The coarse space is the fine one with further constraints: each vertex that a merged family has
// in the middle of an edge, a face or the cell is the mean of the parent's vertices around it.
// Where a neighbour still has that vertex, the constraint makes it a hanging node; elsewhere it is
// dropped.

#include "base/gauss.h"
#include "mesh/grid_index.h"
#include "multigrid/coarsening.h"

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
  FamilyMerger(const Mesh &mesh, const Numbering &fine, Numbering &coarse)
      : mesh(mesh), fine(fine), coarse(coarse), middles(middle_vertices(mesh.dim))
  {
  }

  /// A family stays if merging would set a fixed vertex free, which could leave the coarse operator
  /// far softer than the fine one.
  bool can_merge(const Index first) const
  {
    if (!starts_uniform_block(mesh.tree, mesh.dim, first, 1))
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
    for (Index c = 0; c < fine.n_components; ++c)
      for (int corner = 0; corner < 1 << mesh.dim; ++corner)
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
        Combination mean;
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
    return direct == no_index || direct == needs_combination ? own : direct;
  }

  const Mesh &mesh;
  const Numbering &fine;
  Numbering &coarse;
  std::vector<FamilyVertex> middles;
};

/// The DoFs that may outlive the merge on this rank or another.
std::vector<bool> named_dofs(const Numbering &coarse)
{
  std::vector<bool> named(coarse.dofs.size());
  for (const Index dof : coarse.cell_dofs)
    named[dof] = true;
  for (const Index dof : coarse.constraints.dofs())
    for (const Summand &summand : *coarse.constraints.find(dof))
      named[summand.dof] = true;
  std::fill(named.begin() + coarse.dofs.n_owned(), named.end(), true);
  coarse.dofs.flag_at_owners(named);
  return named;
}
} // namespace

Coarsening merge_families(const FunctionSpace &fine_space)
{
  const Mesh &mesh = *fine_space.mesh;
  const Numbering &fine = fine_space.numbering;
  Coarsening result{nullptr,
                    standard_basis(1),
                    {fine.n_components, fine.n_nodes, fine.dofs, {}, fine.constraints},
                    {}};
  Numbering &coarse = result.numbering;

  FamilyMerger merger(mesh, fine, coarse);
  std::vector<Index> families;
  for (Index cell = 0; cell < mesh.n_cells();) {
    const bool merged = merger.can_merge(cell);
    merger.add_cell(cell, merged);
    result.first_child.push_back(cell);
    if (merged)
      families.push_back(cell);
    cell += merged ? 1U << mesh.dim : 1;
  }
  result.first_child.push_back(mesh.n_cells());

  const std::vector<bool> named = named_dofs(coarse);
  for (const Index first : families)
    merger.constrain_middles(first, named);
  coarse.constraints.push_to_owners(coarse.dofs);
  complete_coarsening(fine_space, result);
  return result;
}
} // namespace lobatto::internal
