#include "space/element_set.h"

#include <algorithm>

namespace lobatto::internal
{
ElementSet::ElementSet(std::shared_ptr<const DeviceGeometry> shared_geometry, Fields element_fields,
                       Buffer<Index> lists, std::vector<HangingMask> element_masks,
                       std::function<void(Index *)> write_plain)
    : geometry(std::move(shared_geometry)), order(geometry->order),
      fields(std::move(element_fields)), indices(std::move(lists)),
      host_masks(std::move(element_masks)), hanging(order.batches.size()),
      write_plain(std::move(write_plain))
{
  if (host_masks.empty())
    return;
  masks = order.arrange([&](const Index element) { return host_masks[element]; }, HangingMask());
  for (Size b = 0; b < hanging.size(); ++b) {
    const Index *first = &order.elements[order.batches[b].first];
    hanging[b] = order.batches[b].ties != Ties::none &&
                 std::any_of(first, first + order.batches[b].count,
                             [&](const Index element) { return host_masks[element].any(); });
  }
  const std::vector<double> weights = basis.child_weights();
  child_weights = {Buffer<float>(order.backend, std::vector<float>(weights.begin(), weights.end())),
                   Buffer<double>(order.backend, weights)};
}

const Index *ElementSet::plain_indices(const Size place) const
{
  if (is_consecutive())
    return indices.data() + place * list_stride();
  if (!plain_lists) {
    Buffer<Index> lists(order.backend, indices.size());
    write_plain(lists.data());
    plain_lists = std::move(lists);
  }
  return plain_lists->data() + place * width;
}
} // namespace lobatto::internal
