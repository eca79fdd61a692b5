#pragma once

#include "backend/element_kernels.h"
#include "mesh/device_geometry.h"

#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

namespace lobatto::internal
{
/// What a kernel runs over: cells or faces on the device, with their fields and index lists.
/// Nothing here communicates.
class ElementSet
{
public:
  /// `indices` is by place, with the constraints resolved, and `write_plain` writes the same
  /// without. `masks` is by element, and may be empty. If `write_plain` is null, the lists are
  /// `ElementSpec::consecutive`, and `indices` may have just the first index of each.
  ElementSet(std::shared_ptr<const DeviceGeometry> geometry, Fields fields, Buffer<Index> indices,
             std::vector<HangingMask> masks, std::function<void(Index *)> write_plain);

  /// [field][component][node]
  Index n_element_dofs() const { return width; }
  Size n_points() const { return power(basis.n_points(), order.dim); }

  HangingMask mask(const Index element) const
  {
    return host_masks.empty() ? HangingMask() : host_masks[element];
  }

  /// Whether some element of the batch has a mask.
  bool has_hanging_nodes(const Size batch) const { return hanging[batch]; }

  /// The lists of `count` elements of a batch, from its element `offset` on.
  template <typename Number>
  IndexLists<Number> lists(const Size batch, const Index offset, const Index count) const
  {
    const Size first = order.batches[batch].first + offset;
    return {count,
            n_components,
            indices.data() + first * list_stride(),
            hanging[batch] ? masks.data() + first : nullptr,
            hanging_weights<Number>(),
            list_stride()};
  }

  template <typename Number>
  const Number *hanging_weights() const
  {
    return std::get<Buffer<Number>>(child_weights).data();
  }

  bool is_consecutive() const { return write_plain == nullptr; }

  /// The lists with no constraint resolved, from this place on. They are built on first use.
  const Index *plain_indices(Size place = 0) const;

  const std::shared_ptr<const DeviceGeometry> geometry;
  const ElementOrder &order;
  const Fields fields;
  const Basis &basis = fields[0].basis;
  const Index n_components = count_components(fields);
  /// By place.
  const Buffer<Index> indices;

private:
  Index list_stride() const { return indices.size() == order.n_places ? 1 : width; }

  Index width = count_entries(fields, order.dim);
  std::vector<HangingMask> host_masks;
  Buffer<HangingMask> masks;
  std::vector<bool> hanging;
  std::tuple<Buffer<float>, Buffer<double>> child_weights;
  std::function<void(Index *)> write_plain;
  mutable std::optional<Buffer<Index>> plain_lists;
};
} // namespace lobatto::internal
