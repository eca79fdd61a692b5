#pragma once

#include "operators/element_integral.h"
#include "space/function_space.h"

#include <array>
#include <optional>

namespace lobatto::internal
{
/// The general kernel's product on a batch of cells that are those of a batch of bricks. Nothing
/// here communicates.
template <typename Number>
class BrickIntegral
{
public:
  /// Empty if single cells are all that the device can take. Both must outlive the object.
  static std::optional<BrickIntegral> of_batch(const FunctionSpace &space,
                                               const ElementIntegral<Number> &cells, Size batch);

  /// Otherwise it takes the bricks in parts, and sums their interiors.
  bool takes_whole_bricks() const { return spec.block.cells_per_side == spec.block.whole_side; }

  /// Asks for the kernel on first use.
  const Launcher<ElementWork, Number> &launcher(bool fused);

  void run(Part part, bool fused, const LocalVector<const Number> &source,
           Destination<Number> &destination);

private:
  BrickIntegral(const FunctionSpace &space, const ElementIntegral<Number> &cells, Size batch,
                const BrickBatch &bricks, const ElementSpec &spec);

  const FunctionSpace &space;
  const ElementIntegral<Number> &cells;
  Size batch;
  const BrickBatch &bricks;
  ElementSpec spec;
  BrickSelection selection;
  /// Empty unless they are multilinear and have one map.
  Buffer<Number> maps;
  /// Plain and fused.
  std::array<Launcher<ElementWork, Number>, 2> launchers = {};
};
} // namespace lobatto::internal
