#include "operators/brick_integral.h"

#include "operators/term.h"

namespace lobatto::internal
{
template <typename Number>
std::optional<BrickIntegral<Number>>
BrickIntegral<Number>::of_batch(const FunctionSpace &space, const ElementIntegral<Number> &cells,
                                const Size batch)
{
  const Size number = space.cells->order.batches[batch].brick_batch;
  if (number == 0 || space.restriction.brick_batches[number - 1].ties != Ties::none)
    return std::nullopt;
  const BrickBatch &bricks = space.restriction.brick_batches[number - 1];
  ElementSpec spec = cells.spec(batch, ElementTask::product);
  BlockSpec &block = spec.block;
  block.whole_side = space.restriction.order.bricks[bricks.group].cells_per_side();
  block.cells_per_side = block_side<Number>(space.backend(), spec, space.basis);
  if (block.cells_per_side == 1)
    return std::nullopt;
  block.one_map =
      bricks.one_map && (bricks.maps.empty() || block.cells_per_side == block.whole_side);
  return BrickIntegral(space, cells, batch, bricks, spec);
}

template <typename Number>
BrickIntegral<Number>::BrickIntegral(const FunctionSpace &space,
                                     const ElementIntegral<Number> &cells, const Size batch,
                                     const BrickBatch &bricks, const ElementSpec &spec)
    : space(space), cells(cells), batch(batch), bricks(bricks), spec(spec),
      selection(space.restriction, bricks.group, false, bricks.numbers)
{
  if (spec.block.one_map)
    maps = Buffer<Number>(space.backend(),
                          std::vector<Number>(bricks.maps.begin(), bricks.maps.end()));
  launcher(false);
}

template <typename Number>
const Launcher<ElementWork, Number> &BrickIntegral<Number>::launcher(bool fused)
{
  fused = fused && takes_whole_bricks();
  Launcher<ElementWork, Number> &known = launchers[fused ? 1 : 0];
  spec.task = fused ? ElementTask::fused_product : ElementTask::product;
  if (!known)
    known = element_kernel<Number>(space.backend(), spec, space.basis);
  return known;
}

template <typename Number>
void BrickIntegral<Number>::run(const Part part, const bool fused,
                                const LocalVector<const Number> &source,
                                Destination<Number> &destination)
{
  const auto [offset, count] = range_of(bricks, part, 1);
  if (count == 0)
    return;
  const Index n_cells = power(spec.block.whole_side, spec.dim);
  ElementWork<Number> work = cells.work(batch, {offset * n_cells, count * n_cells});
  selection.describe(offset, count, work);
  if (maps.size() > 0)
    work.geometry = maps.data() + Size(offset) * work.geometry_size;
  else if (spec.block.one_map) // J is constant, so the first cell's serves
    work.geometry_size *= power(spec.block.cells_per_side, spec.dim);
  work.source = source;
  work.destination = for_next_launch(destination, 0);
  launcher(fused)(work);
}

template class BrickIntegral<float>;
template class BrickIntegral<double>;
} // namespace lobatto::internal
