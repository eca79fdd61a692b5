#pragma once

// Between vectors and a brick's lines along the last axis. A thread has one line, and `number`
// counts the threads of its brick.

#include "backend/cuda/kernels/lines.cuh"
#include "backend/portable/brick_layout.h"

namespace lobatto::internal
{
/// An L2 hit halves the wait of the block that runs about one wave later.
constexpr Index prefetch_distance = 256;

/// Inner lines go to the first threads and the ring to the last ones, so that most warps run the
/// code for only one of the two.
template <int dim, int n, typename Number>
class BrickLine
{
  static constexpr int n_lines = power(n, dim - 1), n_inner_lines = power(n - 2, dim - 1);
  static constexpr int n_inner = power(n - 2, dim), n_shell = power(n, dim) - n_inner;

public:
  /// `list` counts in the group.
  LOBATTO_INLINE BrickLine(const int number, const IndexLists<Number> &lists,
                           const BrickPicks &bricks, const Index list)
      : BrickLine(number, lists.indices, list, bricks, list)
  {
  }

  /// With other shells than the group's.
  LOBATTO_INLINE BrickLine(const int number, const Index *shells, const Index shell_number,
                           const BrickPicks &bricks, const Index list)
      : number(number), shell(shells + Size(shell_number) * n_shell),
        first_inner(bricks.first_inner + list * n_inner)
  {
    const int ring = number - n_inner_lines;
    if (is_inner()) {
      a = 1 + number % (n - 2);
      b = dim == 3 ? 1 + number / (n - 2) : 0;
    } else if (dim == 2) {
      a = ring * (n - 1);
      b = 0;
    } else {
      // The inverse of `BrickLayout::ring_position`.
      a = ring < 2 * n ? ring % n : (ring - 2 * n) / (n - 2) * (n - 1);
      b = ring < 2 * n ? ring / n * (n - 1) : 1 + (ring - 2 * n) % (n - 2);
    }
  }

  LOBATTO_INLINE void prefetch_update(const Update<Number> &update,
                                      const bool reads_diagonal = true) const
  {
    fetch(update.rhs + first_inner, n_inner);
    if (update.inverse_diagonal != nullptr && reads_diagonal)
      fetch(update.inverse_diagonal + first_inner, n_inner);
    if (!update.previous_is_zero)
      fetch(update.out + first_inner, n_inner);
  }

  /// What the launch's list k will gather, if there is one.
  template <typename Work>
  LOBATTO_INLINE void prefetch_list(const Work &work, const Index k) const
  {
    if (k >= work.lists.n_elements * work.lists.n_components)
      return;
    const Index list = work.bricks.list(k, work.lists.n_components);
    fetch(work.source.owned + work.bricks.first_inner + list * n_inner, n_inner);
    fetch(work.lists.indices + Size(list) * n_shell, n_shell);
  }

  LOBATTO_INLINE void gather(const LocalVector<const Number> &source, Number (&line)[n]) const
  {
    if (is_inner()) {
      const Index bottom = shell_index(0), top = shell_index(n - 1);
      LOBATTO_UNROLL
      for (int k = 1; k < n - 1; ++k)
        line[k] = source.owned[inner_index(k)];
      line[0] = source.value_or_zero(bottom);
      line[n - 1] = source.value_or_zero(top);
    } else {
      Index indices[n];
      load_ring_indices(indices);
      internal::gather(source, indices, line);
    }
  }

  /// Each branch loads all that it needs before its first store, which might alias it.
  template <bool fused>
  LOBATTO_INLINE void scatter(const Destination<Number> &destination, const Number *source,
                              Number (&line)[n]) const
  {
    if (is_inner()) {
      const Index ends[2] = {shell_index(0), shell_index(n - 1)};
      if constexpr (fused)
        update_line(destination.update, source, line, [&](const int k) { return inner_index(k); });
      Number *out = fused ? destination.update.out : destination.exclusive;
      LOBATTO_UNROLL
      for (int k = 1; k < n - 1; ++k)
        out[inner_index(k)] = line[k];
      const Number at_ends[2] = {line[0], line[n - 1]};
      add_to_shared(destination, ends, at_ends, true);
    } else {
      Index indices[n];
      load_ring_indices(indices);
      add_to_shared(destination, indices, line, true);
    }
  }

  /// The first half of a fused `scatter`, with `inverse(k)` for the diagonal. A plain one must
  /// follow, into `update.out`.
  template <typename Inverse>
  LOBATTO_INLINE void iterate(Update<Number> update, const Number *source, Number (&line)[n],
                              const Inverse &inverse) const
  {
    const auto apply = [&] {
      LOBATTO_UNROLL
      for (int k = 1; k < n - 1; ++k)
        line[k] = update.iterate(inner_index(k), source[inner_index(k)], line[k], inverse(k));
    };
    if (is_inner() && update.previous_is_zero) {
      update.previous_is_zero = true;
      apply();
    } else if (is_inner())
      apply();
  }

  /// For shells that no other list overlaps.
  LOBATTO_INLINE void store(Number *vector, const Number (&line)[n]) const
  {
    Index indices[n];
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      indices[k] = k == 0 || k == n - 1 || !is_inner() ? shell_index(k) : Index(inner_index(k));
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      if (indices[k] != no_index)
        vector[indices[k]] = line[k];
  }

  /// Interpolates a family's hanging faces and edges, or applies the transpose. Only the shell
  /// passes through the tile. Threads that are not `active` just join the barriers.
  template <bool transpose, typename AnyTile>
  LOBATTO_INLINE void resolve(const FamilyMask mask, const Number *weights, const AnyTile &any_tile,
                              const bool active, Number (&line)[n]) const
  {
    constexpr int last = dim - 1;
    const AnyTile tile = any_tile.from(a, b);
    if (mask.line_hangs(dim, n, last, a, b))
      interpolate<transpose>(weights, line);
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      if (active && (k == 0 || k == n - 1 || !is_inner()))
        tile.template at<last>(k) = line[k];
    __syncthreads();
    interpolate_in_tile<0, transpose>(mask, weights, tile, active);
    if constexpr (dim == 3)
      interpolate_in_tile<1, transpose>(mask, weights, tile, active);
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      if (active && (k == 0 || k == n - 1 || !is_inner()))
        line[k] = tile.template at<last>(k);
  }

  int a, b;

private:
  LOBATTO_INLINE bool is_inner() const { return number < n_inner_lines; }

  template <typename T>
  LOBATTO_INLINE void fetch(const T *first, const int count) const
  {
    prefetch(first, count, number, n_lines);
  }

  LOBATTO_INLINE Size inner_index(const int k) const
  {
    return Size(first_inner + number) + (k - 1) * n_inner_lines;
  }

  LOBATTO_INLINE Index shell_index(const int k) const
  {
    const int layer_start = k == 0 ? 0 : n_lines + (k - 1) * (n_lines - n_inner_lines);
    return shell[layer_start + (k == 0 || k == n - 1 ? a + n * b : number - n_inner_lines)];
  }

  LOBATTO_INLINE void load_ring_indices(Index (&indices)[n]) const
  {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      indices[k] = shell_index(k);
  }

  /// From the parent's nodes, at the even places, to both children's. The ends stay.
  template <bool transpose>
  static LOBATTO_INLINE void interpolate(const Number *weights, Number (&line)[n])
  {
    constexpr int n_parent = n / 2 + 1;
    Number parent[n_parent];
    LOBATTO_UNROLL
    for (int j = 0; j < n_parent; ++j)
      parent[j] = !transpose || j == 0 || j == n_parent - 1 ? line[2 * j] : 0;
    LOBATTO_UNROLL
    for (int i = 1; i < n - 1; ++i) {
      const Number *row = weights + (i < n_parent ? i : i + 1) * n_parent;
      if constexpr (transpose) {
        LOBATTO_UNROLL
        for (int j = 0; j < n_parent; ++j)
          parent[j] += row[j] * line[i];
      } else
        line[i] = short_dot<n_parent>(row, 1, parent);
    }
    LOBATTO_UNROLL
    for (int j = 0; transpose && j < n_parent; ++j)
      line[2 * j] = parent[j];
  }

  template <int axis, bool transpose, typename AnyTile>
  LOBATTO_INLINE void interpolate_in_tile(const FamilyMask mask, const Number *weights,
                                          const AnyTile &tile, const bool active) const
  {
    if (active && mask.line_hangs(dim, n, axis, a, b)) {
      Number line[n];
      tile.template read<axis>(line);
      interpolate<transpose>(weights, line);
      tile.template write<axis>(line);
    }
    __syncthreads();
  }

  int number;
  const Index *shell;
  Index first_inner;
};

/// The same for a part, of n nodes a side, of a brick with `n_whole`. All its entries are summed.
template <int dim, int n, int n_whole, typename Number>
class PartLine
{
public:
  LOBATTO_INLINE PartLine(const int number, const IndexLists<Number> &lists,
                          const BrickPicks &bricks, const Index list, const int part)
      : a(number % n), b(number / n)
  {
    constexpr BrickLayout<dim> brick{n_whole};
    const auto corner = [&](const int axis) {
      return (n - 1) * position_in_brick(dim, axis, part);
    };
    const int x = corner(0) + a, y = dim == 3 ? corner(1) + b : 0, bottom = corner(dim - 1);
    const Index *shell = lists.indices + Size(list) * brick.n_shell();
    const Index first_inner = bricks.first_inner + list * brick.n_inner();
    const bool on_ring = brick.on_ring(x, y);
    const int in_ring = brick.shell_position(x, y, 1) + (bottom - 1) * brick.ring_size();
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      if ((k == 0 && bottom == 0) || (k == n - 1 && bottom == n_whole - n))
        indices[k] = shell[brick.shell_position(x, y, k == 0 ? 0 : n_whole - 1)];
      else
        indices[k] = on_ring ? shell[in_ring + k * brick.ring_size()]
                             : first_inner + brick.inner_position(x, y, bottom + k);
  }

  LOBATTO_INLINE void gather(const LocalVector<const Number> &source, Number (&line)[n]) const
  {
    internal::gather(source, indices, line);
  }

  template <bool fused>
  LOBATTO_INLINE void scatter(const Destination<Number> &destination, const Number * /*source*/,
                              Number (&line)[n]) const
  {
    add_to_shared(destination, indices, line, true);
  }

  int a, b;

private:
  Index indices[n];
};
} // namespace lobatto::internal
