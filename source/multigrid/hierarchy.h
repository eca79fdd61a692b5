#pragma once

#include "base/phases.h"
#include "multigrid/any_multigrid.h"
#include "multigrid/scaled_cycle.h"
#include "operators/matrix_free_operator.h"
#include "solvers/transfer.h"

namespace lobatto::internal
{
/// The levels of the multigrid preconditioner, and a cycle on them in a precision that works. Calls
/// are collective.
template <typename Number>
class Hierarchy final : public AnyMultigrid<Number>
{
public:
  Hierarchy(std::shared_ptr<MatrixFreeOperator<Number>> matrix, const MultigridData &options);

  /// Builds a new cycle beside the present one.
  void update() override;

  void apply(Number *dst, const Number *src) override;
  std::vector<LevelSummary> summary(const bool measure_time) override
  {
    return current->summary(measure_time);
  }
  std::string diagnosis() override;
  CgPasses<Number> *cg_passes() override { return change_of_basis ? nullptr : current.get(); }

private:
  MultigridData options;
  std::set<unsigned int> dirichlet_ids;
  std::vector<Level> levels;
  /// From the first level, if that has another basis than the operator; and room for its vector.
  std::unique_ptr<Transfer<Number>> change_of_basis;
  Buffer<Number> changed;
  std::unique_ptr<AnyCycle<Number>> current;
};
} // namespace lobatto::internal
