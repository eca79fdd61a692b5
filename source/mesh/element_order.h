#pragma once

#include "backend/mirrors.h"
#include "backend/portable/geometry.h"

#include <algorithm>
#include <vector>

namespace lobatto::internal
{
/// What constraints make of an element's index list.
enum class Ties : unsigned char {
  none,
  /// It has hanging nodes, or names a DoF twice.
  local,
  /// It names slots.
  general
};

/// What decides the launch that an element is part of.
struct ElementKind
{
  Geometry geometry = Geometry::cartesian;
  Ties ties = Ties::none;
  /// It names entries of other ranks, or entries that may depend on them.
  bool touches_halo = false;
  /// Something ties a single cell's inner DoFs to others, so that it cannot finish them.
  bool shares_interior = false;
  /// The batch of bricks that it is part of, counted from 1; or 0.
  unsigned char brick_batch = 0;

  static constexpr int keys_per_brick_batch = 128;

  int key() const
  {
    return int(geometry) + 8 * int(ties) + 32 * touches_halo + 64 * shares_interior +
           keys_per_brick_batch * brick_batch;
  }
};

using ElementKinds = HostArray<ElementKind>;

/// Elements of one kind, at consecutive places.
struct Batch : ElementKind
{
  Index first = 0;
  Index count = 0;
};

/// Cells or faces, sorted into batches. An element's "place" is its number on the device; places
/// between batches are padding.
struct ElementOrder
{
  ElementOrder(Backend &backend, int dim, const ElementKinds &kinds);

  /// Whether these kinds give this order.
  bool sorts(const ElementKinds &kinds) const;

  const Batch &batch_of(Index element) const;

  /// Uploads `read(element)` for each, sorted by place, with `padding` between the batches.
  template <typename T, typename Read>
  Buffer<T> arrange(const Read &read, const T padding) const
  {
    return Buffer<T>::in_pieces(backend, n_places, 1, [&](const Size place, T *item) {
      *item = elements[place] != no_index ? static_cast<T>(read(elements[place])) : padding;
    });
  }

  Backend &backend;
  int dim;
  Index n_places = 0;
  std::vector<Batch> batches;
  /// For each element.
  HostArray<Index> places;
  /// For each place; `no_index` for padding.
  HostArray<Index> elements;
  OnDevice<const Index> device_elements;
};
} // namespace lobatto::internal
