#pragma once

#include "multigrid/stage_plan.h"

#include <vector>

namespace lobatto::internal
{
/// What the cycles of a hierarchy share, by level: all that does not depend on the coefficients.
template <typename Number>
struct LevelParts
{
  /// From the next level.
  std::shared_ptr<Transfer<Number>> transfer;
  std::shared_ptr<typename VCycle<Number>::Vectors> vectors;
  std::size_t bytes = 0;
};

/// Builds a cycle as `plan_stages` says: each level's operator, smoother and transfer, and what
/// follows the last. Calls are collective.
template <typename Number>
class StageBuilder
{
public:
  /// `levels` must outlive the object. `parts` may come from another builder, or be empty.
  StageBuilder(const std::vector<Level> &levels, MultigridData options,
               std::vector<LevelParts<Number>> parts);

  /// Builds all that depends on the finest level's form, once. Returns false if it `may_decline`
  /// and float would not work. After that or an exception, the object is of no use.
  template <typename FineNumber>
  bool build(const Form<FineNumber> &form, bool may_decline);

  /// Whether running the cycle only queues work on the device.
  bool stays_on_device() const;

  /// Without times. Row s starts at the cycle's stage s.
  std::vector<LevelSummary> summary() const;

  VCycle<Number> cycle;
  std::vector<LevelParts<Number>> parts;

private:
  template <typename Target, typename FineNumber>
  Form<Target> form_on(Size level, const Form<FineNumber> &finest) const;
  void add_transfers();
  void add_vectors(Size level);
  bool add_stage(Size level, bool may_decline);
  void add_end(MatrixFreeOperator<double> &last);
  void accounted_to(std::size_t &account, const std::function<void()> &work) const;

  const std::vector<Level> &levels;
  MultigridData options;
  StagePlan plan;
  bool is_symmetric = true;
  // By level, as far as a plan may need them.
  std::vector<std::shared_ptr<MatrixFreeOperator<Number>>> operators;
  std::vector<std::pair<double, double>> bounds;
  /// By level, and last for what follows the last stage.
  std::vector<std::size_t> bytes;
};
} // namespace lobatto::internal
