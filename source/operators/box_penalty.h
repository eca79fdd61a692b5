#pragma once

#include "backend/face_kernels.h"
#include "operators/form.h"
#include "operators/term.h"
#include "space/face_set.h"
#include "space/function_space.h"

namespace lobatto::internal
{
/// The interior-penalty method on all boxes of a discontinuous space, and on the faces that are
/// `is_between_boxes`. Nothing here communicates.
template <typename Number>
class BoxPenalty
{
public:
  /// For a form with a `box_penalty`.
  BoxPenalty(const FunctionSpace &space, const Form<Number> &form);

  /// Of cells and faces.
  void run(bool fused, const Number *source, Destination<Number> &destination);

  /// Asks for the kernel on first use.
  const Launcher<PenaltyWork, Number> &launcher(bool fused);

  // Of the faces alone, as in `Term`.
  void add_diagonal(const LocalVector<Number> &sums) const;
  void for_each_matrix(const std::function<void(const ElementMatrix &)> &visit) const;
  void for_each_pattern(const std::function<void(const std::vector<Index> &)> &visit) const;

private:
  TraceLayout layout() const;

  /// For each face of each box.
  void for_each_side(
      const std::function<void(const FaceSet::Pair &, const BoxFace<double> &)> &visit) const;

  const FunctionSpace &space;
  Buffer<Index> cells;
  Buffer<Number> factors;
  PenaltyWork<Number> work{};
  std::array<Launcher<PenaltyWork, Number>, 2> launchers;
};
} // namespace lobatto::internal
