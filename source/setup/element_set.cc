#include "setup/element_set.h"

#include <algorithm>

namespace lobatto::internal
{
ElementSet::ElementSet(Backend &backend, const int dim, const Basis &basis,
                       const Index n_components, const ResolvedLists &lists)
    : backend(&backend), dim(dim), basis(basis), n_components(n_components),
      places(lists.kinds.size())
{
  const auto batch_of = [&](const ElementKind &kind) -> Batch & {
    const auto known = std::find_if(batches.begin(), batches.end(),
                                    [&](const Batch &batch) { return batch.key() == kind.key(); });
    return known != batches.end() ? *known : batches.emplace_back(Batch{kind});
  };
  for (Index element = 0; element < places.size(); ++element) {
    Batch &batch = batch_of(lists.kinds[element]);
    places[element] = batch.count++;
    batch.hanging = batch.hanging || lists.masks[element].any();
  }

  const Index alignment = element_alignment(backend);
  for (Batch &batch : batches) {
    batch.first = n_places;
    n_places += (batch.count + alignment - 1) / alignment * alignment;
  }
  elements.assign(n_places, no_index);
  for (Index element = 0; element < places.size(); ++element) {
    places[element] += batch_of(lists.kinds[element]).first;
    elements[places[element]] = element;
  }

  indices = arrange_from(lists.read, lists.width, no_index);
  masks = arrange(lists.masks, 1, HangingMask());
  const std::vector<double> weights = basis.child_weights();
  hanging_weights = {Buffer<float>(backend, std::vector<float>(weights.begin(), weights.end())),
                     Buffer<double>(backend, weights)};
}
} // namespace lobatto::internal
