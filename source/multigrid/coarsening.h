#pragma once

#include "space/function_space.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
/// A coarser space, derived from the finer one's arrays. Each coarse DoF has the owner of a fine
/// one, and no cell changes its rank.
struct Coarsening
{
  std::shared_ptr<const Mesh> mesh;
  Basis basis;
  Numbering numbering;
  /// Coarse cell c covers the fine cells from `first_child[c]` to before `first_child[c + 1]`: one,
  /// or a family.
  HostArray<Index> first_child;
};

/// The same cells with a lower degree. If it `respects_fixed_dofs`, each coarse function that is
/// not zero at a fixed fine DoF is fixed too. Collective.
Coarsening lower_degree(const FunctionSpace &fine, int degree, bool respects_fixed_dofs);

/// The continuous functions of a discontinuous space, or for degree 0 those of degree 1, that are
/// zero on these boundaries. Collective.
Coarsening join_cells(const FunctionSpace &fine, const std::set<unsigned int> &fixed_ids);

/// At degree 1: merges each family whose cells are all active and on this rank. The result need not
/// be 2:1 balanced, since its constraints are derived algebraically. Collective.
Coarsening merge_families(const FunctionSpace &fine);

/// Closes the constraints, drops the DoFs that nothing names, names the others anew, and finds the
/// mesh. Before, `coarse` has all but that, and uses the fine space's DoF numbers. Collective.
void complete_coarsening(const FunctionSpace &fine, Coarsening &coarse);

/// `first_child` for cells that stay as they are.
HostArray<Index> same_cells(const Mesh &mesh);

/// Whether a vertex is its own neighbour, as with one cell to a period. Its diagonal entry may then
/// vanish. Collective.
bool wraps_around(const Coarsening &coarse);
} // namespace lobatto::internal
