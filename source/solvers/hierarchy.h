#pragma once

#include "solvers/v_cycle.h"

namespace lobatto::internal
{
/// The levels of the multigrid preconditioner, and a cycle on them in a precision that works. Calls
/// are collective.
template <typename Number>
class Hierarchy
{
public:
  Hierarchy(std::shared_ptr<const LevelOperator<Number>> matrix, const MultigridData &options);

  void update();

  /// Throws if the last `update` did.
  Cycle<Number> &cycle() const;

private:
  std::shared_ptr<const LevelOperator<Number>> matrix;
  MultigridData options;
  std::vector<LinkedLevel> levels;
  std::unique_ptr<Cycle<Number>> current;
};
} // namespace lobatto::internal
