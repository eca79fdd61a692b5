#include "space/element_set.h"

#include <algorithm>

namespace lobatto::internal
{
ElementSet::ElementSet(std::shared_ptr<const DeviceGeometry> shared_geometry, Basis element_basis,
                       std::shared_ptr<const ResolvedLists> lists)
    : geometry(std::move(shared_geometry)), order(geometry->order), basis(std::move(element_basis)),
      host_lists(std::move(lists)),
      indices(order.arrange_from(host_lists->read, host_lists->width, no_index)),
      masks(order.arrange(host_lists->masks, HangingMask()))
{
  for (const Batch &batch : order.batches) {
    const Index *first = &order.elements[batch.first];
    hanging.push_back(std::any_of(first, first + batch.count, [&](const Index element) {
      return host_lists->masks[element].any();
    }));
  }
  const std::vector<double> weights = basis.child_weights();
  child_weights = {Buffer<float>(order.backend, std::vector<float>(weights.begin(), weights.end())),
                   Buffer<double>(order.backend, weights)};
}

const Index *ElementSet::plain_indices() const
{
  if (!plain_lists)
    plain_lists = order.arrange_from(host_lists->read_plain, host_lists->width, no_index);
  return plain_lists->data();
}
} // namespace lobatto::internal
