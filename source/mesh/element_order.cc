#include "mesh/element_order.h"

#include "backend/element_kernels.h"

namespace lobatto::internal
{
ElementOrder::ElementOrder(Backend &backend, const int dim, const std::vector<ElementKind> &kinds)
    : backend(backend), dim(dim), places(kinds.size())
{
  const auto batch_of = [&](const ElementKind &kind) -> Batch & {
    const auto known = std::find_if(batches.begin(), batches.end(),
                                    [&](const Batch &batch) { return batch.key() == kind.key(); });
    return known != batches.end() ? *known : batches.emplace_back(Batch{kind});
  };
  for (Index element = 0; element < places.size(); ++element)
    places[element] = batch_of(kinds[element]).count++;

  const Index alignment = element_alignment(backend);
  for (Batch &batch : batches) {
    batch.first = n_places;
    n_places += (batch.count + alignment - 1) / alignment * alignment;
  }
  elements.assign(n_places, no_index);
  for (Index element = 0; element < places.size(); ++element) {
    places[element] += batch_of(kinds[element]).first;
    elements[places[element]] = element;
  }
}

bool ElementOrder::sorts(const std::vector<ElementKind> &kinds) const
{
  for (const Batch &batch : batches)
    for (Index place = batch.first; place < batch.first + batch.count; ++place)
      if (kinds[elements[place]].key() != batch.key())
        return false;
  return true;
}
} // namespace lobatto::internal
