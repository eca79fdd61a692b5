#pragma once

#include "multigrid/fibres.h"
#include "multigrid/level_sequence.h"

#include <string>

namespace lobatto::internal
{
/// What each level becomes, and why.
struct StagePlan
{
  struct Stage
  {
    /// Not `automatic`.
    MultigridData::Smoothing smoothing;
    ChebyshevData chebyshev;
    std::string reason;
  };

  enum class End {
    /// The level after the last stage is solved directly.
    dense,
    // The last stage is followed by `AssembledLevels`.
    algebraic,
    through_thickness
  };

  /// The last level that is used.
  Size last_level() const { return end == End::dense ? stages.size() : stages.size() - 1; }

  /// For the first so many levels.
  std::vector<Stage> stages;
  End end = End::dense;
  std::string reason_for_end;
  /// Whether float would lose the softest modes.
  bool needs_double = false;
  /// For `through_thickness`.
  std::unique_ptr<const Fibres> fibres;
};

/// Aggregation stops at this size, and leaves a level that has no more to the dense solver.
Index last_algebraic_size(const MultigridData &options);

/// Whether the dense solver would take the last of the levels.
bool is_for_dense_solver(const Level &last, const MultigridData &options);

/// The policy of multigrid. There are `operators` on all levels but one that
/// `is_for_dense_solver`. Collective.
template <typename Number>
StagePlan plan_stages(const std::vector<Level> &levels,
                      const std::vector<std::shared_ptr<MatrixFreeOperator<Number>>> &operators,
                      const MultigridData &options);
} // namespace lobatto::internal
