#pragma once

#include "backend/buffer.h"
#include "backend/portable/geometry.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace lobatto::internal
{
/// What decides the launch that an element is part of.
struct ElementKind
{
  Geometry geometry = Geometry::cartesian;
  /// It has hanging nodes or general constraints, or names a DoF twice.
  bool constrained = false;
  /// It names entries of other ranks, or entries that may depend on them.
  bool touches_halo = false;
  bool in_brick = false;

  auto key() const { return std::tie(in_brick, touches_halo, constrained, geometry); }
};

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
  ElementOrder(Backend &backend, int dim, const std::vector<ElementKind> &kinds);

  /// Whether these kinds give this order.
  bool sorts(const std::vector<ElementKind> &kinds) const;

  /// Uploads the `width` items that `read(element, items)` writes for each element, sorted by
  /// place, with `padding` between the batches.
  template <typename T, typename Read>
  Buffer<T> arrange_from(const Read &read, const Size width, const T padding) const
  {
    return Buffer<T>::in_pieces(backend, n_places, width, [&](const Size place, T *items) {
      if (elements[place] != no_index)
        read(elements[place], items);
      else
        std::fill_n(items, width, padding);
    });
  }

  /// The same for one item of each element.
  template <typename T>
  Buffer<T> arrange(const std::vector<T> &items, const T padding) const
  {
    return arrange_from([&](const Size element, T *to) { *to = items[element]; }, 1, padding);
  }

  Backend &backend;
  int dim;
  Index n_places = 0;
  std::vector<Batch> batches;
  /// For each element.
  std::vector<Index> places;
  /// For each place; `no_index` for padding.
  std::vector<Index> elements;
};
} // namespace lobatto::internal
