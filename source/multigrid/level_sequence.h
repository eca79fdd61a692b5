#pragma once

#include <lobatto/solver_options.h>

#include "space/function_space.h"

#include <memory>
#include <optional>
#include <vector>

namespace lobatto::internal
{
/// One of multigrid's spaces, and how it follows from the one before.
struct Level
{
  /// On the ranks of the level before.
  std::shared_ptr<const FunctionSpace> spread;
  /// As in `Coarsening`, from `spread` to the level before. The first level links to itself.
  HostArray<Index> first_child;
  /// Where the work is done: `spread` itself, or the same after `gathering`.
  std::shared_ptr<const FunctionSpace> space = spread;
  std::optional<CellGathering> gathering = std::nullopt;
};

/// A space with the vectors of `finest`, the lower degrees, then coarser meshes until the dense
/// solver can take over. Small levels gather onto fewer ranks. Collective.
///
/// A discontinuous space is taken in the basis on Gauss-Lobatto's nodes, where a diagonal can
/// smooth the jumps. Its continuous functions follow, which are zero on `dirichlet_ids`.
std::vector<Level> level_sequence(const std::shared_ptr<const FunctionSpace> &finest,
                                  const std::set<unsigned int> &dirichlet_ids,
                                  const MultigridData &options);
} // namespace lobatto::internal
