#pragma once

#include "multigrid/level_sequence.h"
#include "operators/form.h"
#include "solvers/cg_passes.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
/// A V-cycle on vectors of `Number`, whatever the precision of its stages. Calls are collective.
template <typename Number>
class AnyCycle : public CgPasses<Number>
{
public:
  /// As in `StageBuilder`. A cycle in a lower precision may decline, unless the options chose that.
  virtual bool build(const Form<Number> &form) = 0;

  /// A cycle that is still to be built, and shares what it can with this one.
  virtual std::unique_ptr<AnyCycle> successor() const = 0;

  virtual void apply(Number *dst, const Number *src) = 0;
  virtual std::vector<LevelSummary> summary(bool measure_time) = 0;
};

/// It scales its input into the range of `StageNumber`. `levels` must outlive it, and it needs a
/// `build` before its first use.
template <typename Number, typename StageNumber>
std::unique_ptr<AnyCycle<Number>> make_scaled_cycle(const std::vector<Level> &levels,
                                                    const MultigridData &options);
} // namespace lobatto::internal
