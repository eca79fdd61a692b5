#pragma once

#include <lobatto/solver_options.h>

#include "setup/gathering.h"
#include "setup/level.h"

#include <memory>
#include <optional>
#include <vector>

namespace lobatto::internal
{
struct LinkedLevel
{
  /// On the ranks of the level before.
  std::shared_ptr<const Level> spread;
  /// As in `Coarsening`, from `spread` to the level before. The first level links to itself.
  std::vector<Index> first_child;
  /// Where the work is done: `spread` itself, or the same after `gathering`.
  std::shared_ptr<const Level> level = spread;
  std::optional<Gathering> gathering = std::nullopt;
};

/// `finest`, the lower degrees, then coarser meshes until the dense solver can take over. Small
/// levels gather onto fewer ranks. Collective.
std::vector<LinkedLevel> level_sequence(const std::shared_ptr<const Level> &finest,
                                        const MultigridData &options);
} // namespace lobatto::internal
