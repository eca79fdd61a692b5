#pragma once

#include "multigrid/any_multigrid.h"
#include "solvers/smoother.h"

namespace lobatto::internal
{
/// Four steps over Jacobi, for a block that is like a mass matrix and so needs no coarser level.
template <typename Number>
class MassInverse final : public AnyMultigrid<Number>
{
public:
  explicit MassInverse(std::shared_ptr<MatrixFreeOperator<Number>> matrix);

  void update() override;
  void apply(Number *dst, const Number *src) override;
  std::vector<LevelSummary> summary(bool measure_time) override;
  std::string diagnosis() override { return ""; }

private:
  static constexpr unsigned int n_steps = 4;

  std::unique_ptr<Smoother<Number>> iteration;
  std::pair<double, double> interval;
  Buffer<Number> spare;
};
} // namespace lobatto::internal
