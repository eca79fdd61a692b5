#pragma once

#include "multigrid/stage_plan.h"

#include <vector>

namespace lobatto::internal
{
/// Builds a cycle as `plan_stages` says: each level's operator, smoother and transfer, and what
/// follows the last. Calls are collective.
template <typename Number>
class StageBuilder
{
public:
  /// `levels` must outlive the object. It needs an `update` before its first use.
  StageBuilder(const std::vector<Level> &levels, MultigridData options);

  /// Builds all that depends on the finest level's form. Returns false if it `may_decline` and
  /// float would not work. After that or an exception, the object is of no more use.
  template <typename FineNumber>
  bool update(const Form<FineNumber> &form, bool may_decline);

  /// Whether running the cycle only queues work on the device.
  bool stays_on_device() const;

  /// Without times. Row s starts at the cycle's stage s.
  std::vector<LevelSummary> summary() const;

  VCycle<Number> cycle;

private:
  template <typename Target, typename FineNumber>
  Form<Target> form_on(Size level, const Form<FineNumber> &finest) const;
  void update_operator(Size level, Form<Number> form);
  void add_transfers();
  void drop_unplanned_parts();
  bool update_stage(Size level, bool may_decline);
  void add_end(MatrixFreeOperator<double> &last);
  void accounted_to(Size level, const std::function<void()> &work);

  const std::vector<Level> &levels;
  MultigridData options;
  StagePlan plan;
  // By level, as far as a plan may need them.
  std::vector<std::shared_ptr<MatrixFreeOperator<Number>>> operators;
  std::vector<std::shared_ptr<Transfer<Number>>> transfers;
  std::vector<std::pair<double, double>> bounds;
  /// By level, and last for what follows the last stage.
  std::vector<std::size_t> bytes;
};
} // namespace lobatto::internal
