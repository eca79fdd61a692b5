#pragma once

#include <lobatto/solver_options.h>

#include "operators/level_operator.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
/// The multigrid preconditioner, whatever the precision of its levels. Calls are collective.
template <typename Number>
class Hierarchy
{
public:
  Hierarchy() = default;
  Hierarchy(const Hierarchy &) = delete;
  Hierarchy &operator=(const Hierarchy &) = delete;
  virtual ~Hierarchy() = default;

  virtual void update() = 0;
  virtual void apply(Number *dst, const Number *src) = 0;
  virtual std::vector<LevelSummary> summary(bool measure_time) = 0;
};

template <typename Number>
std::shared_ptr<Hierarchy<Number>>
make_hierarchy(const std::shared_ptr<LevelOperator<Number>> &matrix, const MultigridData &options);
} // namespace lobatto::internal
