#pragma once

#include "backend/elementwise/constraint_entries.h"
#include "backend/loops.h"
#include "operators/element_integral.h"

namespace lobatto::internal
{
/// Multiplies the elements of a range with vectors of their own, [element][component][node].
/// Hanging nodes are resolved as in any product.
template <typename Number>
class LocalProducts
{
public:
  LocalProducts(ElementIntegral<Number> &integral, const Size batch, const ElementRange range)
      : in(integral.elements->order.backend,
           Size(range.count) * integral.elements->n_element_dofs()),
        out(integral.elements->order.backend, in.size()),
        launcher(integral.launcher(batch, ElementTask::product)), work(integral.work(batch, range))
  {
    indices = Buffer<Index>(integral.elements->order.backend, in.size());
    for_each(integral.elements->order.backend, in.size(), CountUp{indices.data()});
    work.lists.indices = indices.data();
    work.lists.width = integral.elements->n_element_dofs();
    work.source = {in.data(), nullptr, static_cast<Index>(in.size())};
    work.destination.shared = {out.data(), nullptr, static_cast<Index>(out.size())};
  }

  /// From now on each node stands for itself.
  void ignore_hanging_nodes(Backend &backend)
  {
    if (work.lists.masks == nullptr)
      return;
    no_masks =
        Buffer<HangingMask>::zeros(backend, work.lists.n_elements + element_alignment(backend));
    work.lists.masks = no_masks.data();
  }

  /// Adds to `out`.
  void multiply() { launcher(work); }

  /// `in` is zero but for these entries, which are on the device.
  void multiply(Backend &backend, const ProbeEntry *entries, const Size n_entries)
  {
    in.set_zero();
    out.set_zero();
    for_each(backend, n_entries, SetProbes<Number>{entries, in.data()});
    multiply();
  }

  Buffer<Number> in, out;

private:
  const Launcher<ElementWork, Number> &launcher;
  ElementWork<Number> work;
  Buffer<Index> indices;
  Buffer<HangingMask> no_masks;
};

/// Calls `visit` with ranges that take about `budget` numbers, if an element takes `cost`.
template <typename Visit>
void for_each_chunk(Backend &backend, const Batch &batch, const Size cost, const Visit &visit)
{
  const Size budget = backend.gpu() != nullptr ? 1U << 22U : 1U << 16U;
  const Index alignment = element_alignment(backend);
  const auto step = static_cast<Index>((budget / cost / alignment + 1) * alignment);
  for (Index offset = 0; offset < batch.count; offset += step)
    visit(ElementRange{offset, std::min(step, batch.count - offset)});
}
} // namespace lobatto::internal
