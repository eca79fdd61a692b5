#pragma once

#include "operators/level_operator.h"
#include "solvers/level_sequence.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
/// A V-cycle for an operator in `Number`, whatever the precision of its levels. Calls are
/// collective.
template <typename Number>
class Cycle
{
public:
  Cycle() = default;
  Cycle(const Cycle &) = delete;
  Cycle &operator=(const Cycle &) = delete;
  virtual ~Cycle() = default;

  /// Copies the operator's coefficients to the levels. Returns false if the cycle is in float, may
  /// decline, and would not work for them. After that or an exception, it is of no more use.
  virtual bool update(const LevelOperator<Number> &matrix) = 0;

  virtual void apply(Number *dst, const Number *src) = 0;
  virtual std::vector<LevelSummary> summary(bool measure_time) = 0;
};

/// It needs an `update` before its first use.
template <typename Number, typename LevelNumber>
std::unique_ptr<Cycle<Number>> make_v_cycle(const std::vector<LinkedLevel> &levels,
                                            const MultigridData &options);
} // namespace lobatto::internal
