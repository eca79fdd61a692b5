#pragma once

// One thread owns one line of an element and keeps it in registers. Its digits (a, b), a fastest,
// are the line's position along the other axes, in ascending order. Lines along the last axis touch
// global memory, so that neighbouring threads reach neighbouring DoFs.

#include "backend/cuda/kernels/block.cuh"
#include "backend/portable/block_shape.h"
#include "backend/portable/kernel_arguments.h"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define LOBATTO_ARGUMENTS const __grid_constant__
#else
#define LOBATTO_ARGUMENTS const
#endif

namespace lobatto::internal
{
template <int dim_, int side_, int n_elements_, bool one_buffer_ = false>
struct Thread
{
  static constexpr int dim = dim_, side = side_, n_elements = n_elements_;
  /// Channels turn one after the other, for a GPU whose shared memory cannot hold them all.
  static constexpr bool one_buffer = one_buffer_;
  static constexpr int per_element = power(side, dim - 1);

  static constexpr BlockShape shape() { return {dim, side, n_elements}; }

  LOBATTO_INLINE explicit Thread(const Index n_elements_in_launch)
      : slot(threadIdx.x / per_element), a(threadIdx.x % per_element % side),
        b(threadIdx.x % per_element / side), element(blockIdx.x * n_elements + slot),
        has_element(element < n_elements_in_launch)
  {
    // Spare threads repeat the last element, since they must reach every barrier.
    if (!has_element)
      element = n_elements_in_launch - 1;
  }

  /// Whether the thread has a line in a grid of n_a by n_b lines.
  template <int n_a, int n_b = n_a>
  LOBATTO_INLINE bool within() const
  {
    return (dim < 2 || n_a == side || a < n_a) && (dim < 3 || n_b == side || b < n_b);
  }

  /// The element's place in the block.
  int slot;
  int a, b;
  Index element;
  bool has_element;
};

/// out = matrix · in, or its transpose, or that added to out. `matrix` is a kernel argument, so its
/// entries are operands that cost no load.
template <bool transpose = false, bool add = false, int n_in, int n_out, typename Number>
LOBATTO_INLINE void contract(const Number *matrix, const Number (&in)[n_in], Number (&out)[n_out])
{
  LOBATTO_UNROLL
  for (int i = 0; i < n_out; ++i) {
    Number sum = add ? out[i] : 0;
    LOBATTO_UNROLL
    for (int j = 0; j < n_in; ++j) {
      const Number term = matrix[transpose ? j * n_out + i : i * n_in + j] * in[j];
      sum = add || j > 0 ? sum + term : term;
    }
    out[i] = sum;
  }
}

/// Σ_k matrix[k * stride] · values[k], for k below `count`.
template <int count, typename Number>
LOBATTO_INLINE Number short_dot(const Number *matrix, const int stride, const Number *values)
{
  Number sum = count > 0 ? matrix[0] * values[0] : 0;
  LOBATTO_UNROLL
  for (int k = 1; k < count; ++k)
    sum += matrix[k * stride] * values[k];
  return sum;
}

/// `contract` for a matrix that mirroring rows and columns multiplies by `parity`, with half the
/// products and half the constants. It reads the upper rows of `Matrix::folded`.
template <int parity, bool transpose = false, bool add = false, int n_in, int n_out,
          typename Number>
LOBATTO_INLINE void contract_folded(const Number *folded, const Number (&in)[n_in],
                                    Number (&out)[n_out])
{
  // Odd matrices swap the roles of sums and differences, on the side of the rows.
  constexpr bool swap_in = transpose && parity < 0, swap_out = !transpose && parity < 0;
  constexpr int n_even = swap_in ? n_in / 2 : (n_in + 1) / 2, n_odd = n_in - n_even;
  Number even_in[(n_in + 1) / 2], odd_in[(n_in + 1) / 2];
  LOBATTO_UNROLL
  for (int j = 0; j < n_in / 2; ++j) {
    (swap_in ? odd_in : even_in)[j] = in[j] + in[n_in - 1 - j];
    (swap_in ? even_in : odd_in)[j] = in[j] - in[n_in - 1 - j];
  }
  if constexpr (n_in % 2 == 1)
    (swap_in ? odd_in : even_in)[n_in / 2] = in[n_in / 2];

  const auto store = [&](const int i, const Number value) {
    out[i] = add ? out[i] + value : value;
  };
  LOBATTO_UNROLL
  for (int i = 0; i < (n_out + 1) / 2; ++i) {
    const Number even = transpose ? short_dot<n_even>(folded + i, n_out, even_in)
                                  : short_dot<n_even>(folded + i * n_in, 1, even_in);
    const Number odd = transpose ? short_dot<n_odd>(folded + n_out - 1 - i, n_out, odd_in)
                                 : short_dot<n_odd>(folded + (i + 1) * n_in - 1, -1, odd_in);
    if (2 * i + 1 == n_out)
      store(i, swap_out ? odd : even);
    else {
      store(i, even + odd);
      store(n_out - 1 - i, swap_out ? odd - even : even - odd);
    }
  }
}

/// One element's numbers in shared memory, which threads read and write along any axis.
template <typename Layout, typename Number>
class Tile
{
public:
  LOBATTO_INLINE explicit Tile(const Layout &thread, const int number = 0)
      : origin(dynamic_shared_memory<Number>() +
               (number * Layout::n_elements + thread.slot) * Layout::shape().tile_size()),
        a(thread.a), b(thread.b)
  {
  }

  /// The same tile, seen by a thread with other digits.
  LOBATTO_INLINE Tile from(const int other_a, const int other_b) const
  {
    Tile other = *this;
    other.a = other_a;
    other.b = other_b;
    return other;
  }

  /// Entry k of this thread's line along `axis`.
  template <int axis>
  LOBATTO_INLINE Number &at(const int k) const
  {
    return origin[a * stride(axis == 0 ? 1 : 0) + b * stride(axis == 2 ? 1 : 2) + k * stride(axis)];
  }

  template <int axis, int n>
  LOBATTO_INLINE void read(Number (&line)[n]) const
  {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      line[k] = at<axis>(k);
  }

  template <int axis, int n>
  LOBATTO_INLINE void write(const Number (&line)[n]) const
  {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      at<axis>(k) = line[k];
  }

private:
  static constexpr int stride(const int axis)
  {
    return axis == 0 ? 1 : Layout::shape().row_length() * (axis == 2 ? Layout::side : 1);
  }

  Number *origin;
  int a, b;
};

template <int axis, bool transpose, int n, typename Layout, typename Number>
LOBATTO_INLINE void interpolate_hanging_lines(const Layout &thread, const HangingMask mask,
                                              const Number *weights)
{
  if (thread.template within<n>() && mask.line_hangs(Layout::dim, n, axis, thread.a, thread.b)) {
    const Tile<Layout, Number> tile(thread);
    Number parent[n], child[n];
    tile.template read<axis>(parent);
    contract<transpose>(weights + mask.side(axis) * n * n, parent, child);
    tile.template write<axis>(child);
  }
}

/// Resolves hanging nodes, or applies the transpose, in lines along the last axis.
template <bool transpose, int n, typename Layout, typename Number>
LOBATTO_INLINE void resolve_hanging_nodes(const Layout &thread, const HangingMask mask,
                                          const Number *weights, Number (&line)[n])
{
  constexpr int last = Layout::dim - 1;
  const Tile<Layout, Number> tile(thread);
  __syncthreads();
  tile.template write<last>(line);
  interpolate_hanging_lines<last, transpose, n>(thread, mask, weights);
  __syncthreads();
  interpolate_hanging_lines<0, transpose, n>(thread, mask, weights);
  __syncthreads();
  if constexpr (Layout::dim == 3) {
    interpolate_hanging_lines<1, transpose, n>(thread, mask, weights);
    __syncthreads();
  }
  tile.template read<last>(line);
}

/// This thread's line of an index list. `no_index` if it has none.
template <int n, typename Layout>
LOBATTO_INLINE void load_indices(const Layout &thread, const Index *lists, const Size list,
                                 Index (&indices)[n])
{
  constexpr int layer_size = power(n, Layout::dim - 1);
  const Index *line = lists + list * (layer_size * n) + thread.a + n * thread.b;
  LOBATTO_UNROLL
  for (int k = 0; k < n; ++k)
    indices[k] = thread.template within<n>() ? line[k * layer_size] : no_index;
}

/// The same for a list of consecutive positions. A thread with no line repeats the first.
template <int n, typename Layout>
LOBATTO_INLINE void count_indices(const Layout &thread, const Index first, Index (&indices)[n])
{
  LOBATTO_UNROLL
  for (int k = 0; k < n; ++k)
    indices[k] = first + (thread.template within<n>() ? thread.a + n * thread.b : 0) +
                 k * power(n, Layout::dim - 1);
}

template <int n, typename Number>
LOBATTO_INLINE void read_own_line(const Number *first, const int stride, Number (&line)[n])
{
  LOBATTO_UNROLL
  for (int k = 0; k < n; ++k)
    line[k] = first[k * stride];
}

/// For a line that no other thread touches: see `ElementSpec::consecutive`.
template <int n, typename Number>
LOBATTO_INLINE void finish_own_line(const Destination<Number> &destination, const Index first,
                                    const int stride, Number (&line)[n])
{
  Number *target = destination.exclusive + first;
  if (destination.exclusive == nullptr) {
    target = destination.shared.owned + first;
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      line[k] += target[k * stride];
  }
  LOBATTO_UNROLL
  for (int k = 0; k < n; ++k)
    target[k * stride] = line[k];
}

/// Most lines name no ghost and no constrained DoF. One test for all entries saves them two each.
template <int n>
LOBATTO_INLINE bool all_below(const Index (&indices)[n], const Index end)
{
  Index largest = indices[0];
  LOBATTO_UNROLL
  for (int k = 1; k < n; ++k)
    largest = indices[k] > largest ? indices[k] : largest;
  return largest < end;
}

template <int n, typename Source, typename Number>
LOBATTO_INLINE void gather(const Source &source, const Index (&indices)[n], Number (&line)[n])
{
  if (all_below(indices, source.n_owned)) {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      line[k] = source.owned[indices[k]];
  } else {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      line[k] = source.value_or_zero(indices[k]);
  }
}

/// Adds the ends of a line to the shared entries, and the rest too if `whole`.
template <int n, typename Number>
LOBATTO_INLINE void add_to_shared(const Destination<Number> &destination, const Index (&indices)[n],
                                  const Number (&line)[n], const bool whole)
{
  if (all_below(indices, destination.shared.n_owned)) {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      if (whole || k == 0 || k == n - 1)
        atomic_add(destination.shared.owned + indices[k], line[k]);
  } else {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      if ((whole || k == 0 || k == n - 1) && indices[k] != no_index)
        atomic_add(&destination.shared[indices[k]], line[k]);
  }
}

/// Applies `Update::result` to the inner entries of a line, which lie at `position(k)`. Each case
/// has a loop without branches, so that its loads go out together.
template <int n, typename Number, typename Position>
LOBATTO_INLINE void update_line(Update<Number> update, const Number *source, Number (&line)[n],
                                const Position &position)
{
  const auto apply = [&] {
    LOBATTO_UNROLL
    for (int k = 1; k < n - 1; ++k)
      line[k] = update.result(position(k), source[position(k)], line[k]);
  };
  if (update.inverse_diagonal == nullptr) {
    update.inverse_diagonal = nullptr;
    apply();
  } else if (update.previous_is_zero) {
    update.previous_is_zero = true;
    apply();
  } else
    apply();
}

/// The ends of a line lie on the element's boundary, so they are never exclusive.
template <bool fused, int n, typename Number>
LOBATTO_INLINE void scatter(const Destination<Number> &destination, const Number *source,
                            const Index (&indices)[n], Number (&line)[n])
{
  // The inner nodes of a line are all exclusive, or none is.
  const bool exclusive = n > 2 && indices[n / 2] < destination.n_exclusive;
  if (exclusive) {
    if constexpr (fused)
      update_line(destination.update, source, line, [&](const int k) { return indices[k]; });
    LOBATTO_UNROLL
    for (int k = 1; k < n - 1; ++k)
      (fused ? destination.update.out : destination.exclusive)[indices[k]] = line[k];
  }
  add_to_shared(destination, indices, line, !exclusive);
}
} // namespace lobatto::internal
