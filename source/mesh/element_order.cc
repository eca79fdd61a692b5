#include "mesh/element_order.h"

#include "backend/element_kernels.h"

namespace lobatto::internal
{
ElementOrder::ElementOrder(Backend &backend, const int dim, const ElementKinds &kinds)
    : backend(backend), dim(dim), places(kinds.size())
{
  std::vector<Index> counts;
  for (Index element = 0; element < places.size(); ++element) {
    const Size key = kinds[element].key();
    if (key >= counts.size())
      counts.resize(key + 1);
    if ((places[element] = counts[key]++) == 0)
      batches.push_back({kinds[element]});
  }

  std::vector<Index> firsts(counts.size());
  const Index alignment = element_alignment(backend);
  for (Batch &batch : batches) {
    batch.first = firsts[batch.key()] = n_places;
    batch.count = counts[batch.key()];
    n_places += (batch.count + alignment - 1) / alignment * alignment;
  }
  elements.assign(n_places, no_index);
  for (Index element = 0; element < places.size(); ++element) {
    places[element] += firsts[kinds[element].key()];
    elements[places[element]] = element;
  }
  device_elements = OnDevice<const Index>(backend, elements);
}

bool ElementOrder::sorts(const ElementKinds &kinds) const
{
  for (const Batch &batch : batches)
    for (Index place = batch.first; place < batch.first + batch.count; ++place)
      if (kinds[elements[place]].key() != batch.key())
        return false;
  return true;
}

const Batch &ElementOrder::batch_of(const Index element) const
{
  return *std::find_if(batches.begin(), batches.end(), [&](const Batch &batch) {
    return places[element] < batch.first + batch.count;
  });
}
} // namespace lobatto::internal
