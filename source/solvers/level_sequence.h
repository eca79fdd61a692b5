#pragma once

#include <lobatto/solver_options.h>

#include "setup/level.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
struct LinkedLevel
{
  std::shared_ptr<const Level> level;
  /// As in `Coarsening`, towards the level before. The first level links to itself.
  std::vector<Index> first_child;
};

/// `finest`, the lower degrees, then coarser meshes until the dense solver can take over.
/// Collective.
std::vector<LinkedLevel> level_sequence(const std::shared_ptr<const Level> &finest,
                                        const MultigridData &options);
} // namespace lobatto::internal
