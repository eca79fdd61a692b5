#pragma once

#include "backend/buffer.h"
#include "backend/element_kernels.h"

#include <algorithm>
#include <functional>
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

/// Index lists with their constraints resolved, on the host.
struct ResolvedLists
{
  /// The number of indices of an element, [component][node].
  Size width = 0;
  /// Writes an element's indices. Most follow from other arrays, and are not stored.
  std::function<void(Index element, Index *indices)> read;
  std::vector<HangingMask> masks;
  std::vector<ElementKind> kinds;
};

/// Elements of one kind, at consecutive places.
struct Batch : ElementKind
{
  Index first = 0;
  Index count = 0;
  /// Some element has a mask.
  bool hanging = false;
};

/// Elements on the device, sorted into batches. An element's "place" is its position there; places
/// between batches are padding.
struct ElementSet
{
  ElementSet() = default;
  ElementSet(Backend &backend, int dim, const Basis &basis, Index n_components,
             const ResolvedLists &lists);

  Size n_nodes() const { return power(basis.n_nodes(), dim); }
  Size n_element_dofs() const { return n_components * n_nodes(); }
  Size n_points() const { return power(basis.n_points(), dim); }

  /// Uploads the `width` items that `read(element, items)` writes for each element, sorted by
  /// place, with `padding` between the batches.
  template <typename T, typename Read>
  Buffer<T> arrange_from(const Read &read, const Size width, const T padding) const
  {
    return Buffer<T>::in_pieces(*backend, n_places, width, [&](const Size place, T *items) {
      if (elements[place] != no_index)
        read(elements[place], items);
      else
        std::fill_n(items, width, padding);
    });
  }

  template <typename T>
  Buffer<T> arrange(const std::vector<T> &items, const Size width, const T padding) const
  {
    return arrange_from(
        [&](const Size element, T *to) { std::copy_n(&items[element * width], width, to); }, width,
        padding);
  }

  /// The lists of `count` elements of a batch, from its element `offset` on.
  template <typename Number>
  IndexLists<Number> lists(const Batch &batch, const Index offset, const Index count) const
  {
    const Size first = batch.first + offset;
    return {count, n_components, indices.data() + first * n_element_dofs(),
            batch.hanging ? masks.data() + first : nullptr,
            std::get<Buffer<Number>>(hanging_weights).data()};
  }

  Backend *backend = nullptr;
  int dim = 1;
  Basis basis;
  Index n_components = 1;
  Index n_places = 0;
  std::vector<Batch> batches;
  /// For each element.
  std::vector<Index> places;
  /// For each place; `no_index` for padding.
  std::vector<Index> elements;

  Buffer<Index> indices;
  Buffer<HangingMask> masks;
  std::tuple<Buffer<float>, Buffer<double>> hanging_weights;
};
} // namespace lobatto::internal
