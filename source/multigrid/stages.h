#pragma once

#include "multigrid/level_sequence.h"
#include "operators/matrix_free_operator.h"
#include "solvers/v_cycle.h"

#include <vector>

namespace lobatto::internal
{
/// The policy of multigrid: it gives each level its operator, smoother and transfer, and the last a
/// coarse solver. Calls are collective.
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

  /// Without times.
  std::vector<LevelSummary> summary() const;

  VCycle<Number> cycle;

private:
  template <typename Target, typename FineNumber>
  Form<Target> form_on(Size level, const Form<FineNumber> &finest) const;
  void update_operator(Size level, Form<Number> form);
  bool update_smoother(Size level, bool may_decline);
  bool has_dense_solver() const;
  void add_transfer_and_vectors(Size level);
  void accounted_to(Size level, const std::function<void()> &work);

  const std::vector<Level> &levels;
  MultigridData options;
  // By level. The last has neither an operator nor bounds.
  std::vector<std::shared_ptr<MatrixFreeOperator<Number>>> operators;
  std::vector<std::pair<double, double>> bounds;
  std::vector<std::size_t> bytes;
};
} // namespace lobatto::internal
