#pragma once

#include "base/phases.h"
#include "multigrid/scaled_cycle.h"
#include "operators/matrix_free_operator.h"

namespace lobatto::internal
{
/// The levels of the multigrid preconditioner, and a cycle on them in a precision that works. Calls
/// are collective.
template <typename Number>
class Hierarchy
{
public:
  Hierarchy(std::shared_ptr<const MatrixFreeOperator<Number>> matrix, const MultigridData &options);

  /// Builds a new cycle beside the present one, which stays if that fails.
  void update();

  AnyCycle<Number> &cycle() const { return *current; }

  const std::shared_ptr<const MatrixFreeOperator<Number>> matrix;
  /// Of the construction, or of the last update.
  PhaseSeconds seconds{};

private:
  MultigridData options;
  std::vector<Level> levels;
  std::unique_ptr<AnyCycle<Number>> current;
};
} // namespace lobatto::internal
