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
      : mesh(mesh), fine(fine), coarse(coarse), fine_lists(mesh.backend(), fine.cell_dofs),
        constraints(fine.constraints.view()), middles(middle_vertices(mesh.dim))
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

  void write_list(const Index first, const bool merged, Index *list) const
  {
    for (Index c = 0; c < fine.n_components; ++c)
      for (int corner = 0; corner < 1 << mesh.dim; ++corner)
        *list++ = dof(first + (merged ? corner : 0), c, corner);
  }

  /// Only for the vertices that are still `named`.
  void constrain_middles(const Index first, const DofSet &named)
  {
    for (Index c = 0; c < fine.n_components; ++c)
      for (const FamilyVertex &middle : middles) {
        const Index constrained = dof(first + middle.child, c, middle.node);
        if (!named.contains(constrained) || coarse.constraints.has(constrained))
          continue;
        Combination mean;
        for (const int corner : middle.corners)
          mean.push_back({dof(first + corner, c, corner), 1. / double(middle.corners.size())});
        simplify(mean, 0);
        coarse.constraints.set(constrained, mean);
      }
  }

private:
  bool is_fixed(const Index dof) const { return constraints.direct_index(dof) == no_index; }

  /// A periodic image becomes its master, so that a family's constraints reach the other side.
  Index dof(const Index cell, const Index component, const int node) const
  {
    const Index own =
                    fine_lists[(Size(cell) * fine.n_components + component) * fine.n_nodes + node],
                direct = constraints.direct_index(own);
    return direct == no_index || direct == needs_combination ? own : direct;
  }

  const Mesh &mesh;
  const Numbering &fine;
  Numbering &coarse;
  const OnHost<Index> fine_lists;
  const SubstitutionsView constraints;
  std::vector<FamilyVertex> middles;
};

/// The DoFs that may outlive the merge on this rank or another.
DofSet lasting_dofs(const Numbering &coarse)
{
  DofSet named = coarse.dofs.communicator().agree_on([&] { return coarse.named_dofs(); });
  coarse.constraints.combined().for_each([&](const Index dof) {
    for (const Summand summand : coarse.constraints.of(dof))
      named.insert(summand.dof);
  });
  for (Index ghost = coarse.dofs.n_owned(); ghost < coarse.dofs.size(); ++ghost)
    named.insert(ghost);
  coarse.dofs.flag_at_owners(named);
  return named;
}
} // namespace

Coarsening merge_families(const FunctionSpace &fine_space)
{
  const Mesh &mesh = *fine_space.mesh;
  const Numbering &fine = fine_space.numbering;
  Coarsening result{
      nullptr,
      standard_basis(1),
      {fine.backend, fine.n_components, fine.n_nodes, fine.dofs, {}, fine.constraints},
      {0}};
  Numbering &coarse = result.numbering;
  HostArray<Index> &first_child = result.first_child;
  const auto is_merged = [&](const Size cell) {
    return first_child[cell + 1] - first_child[cell] > 1;
  };

  FamilyMerger merger(mesh, fine, coarse);
  for (Index cell = 0; cell < mesh.n_cells(); first_child.push_back(cell))
    cell += merger.can_merge(cell) ? 1U << mesh.dim : 1;
  fine_space.communicator().agree([&] {
    coarse.cell_dofs =
        Buffer<Index>::in_pieces(mesh.backend(), first_child.size() - 1, coarse.n_cell_dofs(),
                                 [&](const Size cell, Index *list) {
                                   merger.write_list(first_child[cell], is_merged(cell), list);
                                 });
  });

  const DofSet named = lasting_dofs(coarse);
  for (Size cell = 0; cell + 1 < first_child.size(); ++cell)
    if (is_merged(cell))
      merger.constrain_middles(first_child[cell], named);
  coarse.constraints.push_to_owners(coarse.dofs);
  complete_coarsening(fine_space, result);
  return result;
}
} // namespace lobatto::internal
