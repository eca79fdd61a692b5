#pragma once

// Cartesian cells and bricks with constant coefficients: sweeps of 1D mass and stiffness matrices,
// and no quadrature. The thread layout is that of lines.cuh, and an "element" is one index list.
// Two tiles hold the partial results: `masses` has had only mass sweeps, and `terms` is the sum of
// the terms whose stiffness sweep is done.

#include "backend/cuda/kernels/lines.cuh"
#include "backend/portable/brick_layout.h"

namespace lobatto::internal
{
template <typename Layout, typename Number, int degree>
class KroneckerSweeps
{
  static constexpr int dim = Layout::dim, n = Layout::side, last = dim - 1;
  using View = Tile<Layout, Number>;

public:
  LOBATTO_INLINE KroneckerSweeps(const Layout &thread, const KroneckerArguments<Number> &arguments)
      : arguments(arguments), masses(thread, 0), terms(thread, 1)
  {
    const KroneckerWork<Number> &work = arguments.work;
    LOBATTO_UNROLL
    for (int d = 0; d <= dim; ++d)
      factors[d] = work.factors[Size(thread.element / work.lists.n_components) * (dim + 1) + d];
  }

  /// Multiplies in place. The thread's line along the last axis lies at (a, b).
  LOBATTO_INLINE void multiply(const int a, const int b, Number (&line)[n]) const
  {
    masses.from(a, b).template write<last>(line);
    __syncthreads();
    if constexpr (dim > 1)
      sweep_in_tiles<dim - 2, true>();
    if constexpr (dim > 2)
      sweep_in_tiles<0, false>();
    sweep<last, dim == 1>(masses.from(a, b), terms.from(a, b),
                          [&](const int i, Number /*mass*/, const Number term) { line[i] = term; });
  }

private:
  template <int axis, bool first>
  LOBATTO_INLINE void sweep_in_tiles() const
  {
    sweep<axis, first>(masses, terms, [&](const int i, const Number mass, const Number term) {
      masses.template at<axis>(i) = mass;
      terms.template at<axis>(i) = term;
    });
    __syncthreads();
  }

  /// Calls `store(i, M u, M v + factor K u)` along the line, cell by cell, each time after entry i
  /// has been read. In the first sweep v is the mass term's factor times u.
  template <int axis, bool first, typename Store>
  LOBATTO_INLINE void sweep(const View &u_tile, const View &v_tile, const Store &store) const
  {
    Number mass_carry = 0, term_carry = 0;
    Number u[degree + 1], v[degree + 1];
    LOBATTO_UNROLL
    for (int start = 0; start < n - 1; start += degree) {
      LOBATTO_UNROLL
      for (int j = 0; j <= degree; ++j) {
        const bool known = j == 0 && start > 0;
        u[j] = known ? u[degree] : u_tile.template at<axis>(start + j);
        if constexpr (!first)
          v[j] = known ? v[degree] : v_tile.template at<axis>(start + j);
      }
      Number mass[degree + 1], stiffness[degree + 1], term[degree + 1];
      multiply_cell(arguments.mass, u, mass);
      multiply_cell(arguments.stiffness, u, stiffness);
      if constexpr (!first)
        multiply_cell(arguments.mass, v, term);
      LOBATTO_UNROLL
      for (int i = 0; i <= degree; ++i)
        term[i] = factors[axis] * stiffness[i] + (first ? factors[dim] * mass[i] : term[i]);

      if (start > 0) {
        mass[0] += mass_carry;
        term[0] += term_carry;
      }
      LOBATTO_UNROLL
      for (int i = 0; i < degree; ++i)
        store(start + i, mass[i], term[i]);
      mass_carry = mass[degree];
      term_carry = term[degree];
    }
    store(n - 1, mass_carry, term_carry);
  }

  static LOBATTO_INLINE void multiply_cell(const Number *matrix, const Number (&in)[degree + 1],
                                           Number (&out)[degree + 1])
  {
    if constexpr (degree > 1)
      contract_folded<1>(matrix, in, out);
    else
      contract(matrix, in, out);
  }

  const KroneckerArguments<Number> &arguments;
  View masses, terms;
  Number factors[dim + 1];
};

/// An L2 hit halves the wait of the block that runs about one wave later.
constexpr Index prefetch_distance = 256;

template <typename Number, typename Layout, int degree, bool fused, int min_blocks, bool hanging>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    kronecker_cell_kernel(LOBATTO_ARGUMENTS KroneckerArguments<Number> arguments)
{
  const KroneckerWork<Number> &work = arguments.work;
  const Layout thread(work.lists.n_elements * work.lists.n_components);
  const KroneckerSweeps<Layout, Number, degree> sweeps(thread, arguments);
  const HangingMask mask =
      hanging ? work.lists.masks[thread.element / work.lists.n_components] : HangingMask();

  Index indices[degree + 1];
  Number line[degree + 1];
  load_indices(thread, work.lists.indices, thread.element, indices);
  gather(work.source, indices, line);
  if constexpr (hanging)
    resolve_hanging_nodes<false>(thread, mask, work.lists.hanging_weights, line);
  sweeps.multiply(thread.a, thread.b, line);
  if constexpr (hanging)
    resolve_hanging_nodes<true>(thread, mask, work.lists.hanging_weights, line);
  if (thread.has_element)
    scatter<fused>(work.destination, work.source.owned, indices, line);
}

/// A brick's line along the last axis. Inner lines go to the first threads and the ring to the last
/// ones, so that most warps run the code for only one of the two.
template <typename Layout, typename Number>
class BrickLine
{
  static constexpr int dim = Layout::dim, n = Layout::side;
  static constexpr int n_inner_lines = BrickLayout<dim>{n}.inner_layer_size();

public:
  LOBATTO_INLINE BrickLine(const Layout &thread, const KroneckerWork<Number> &work)
      : work(work), number(thread.a + n * thread.b)
  {
    constexpr BrickLayout<dim> brick{n};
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
    shell = work.lists.indices + Size(thread.element) * brick.n_shell();
    first_inner = work.first_inner + thread.element * brick.n_inner();
  }

  template <bool fused>
  LOBATTO_INLINE void prefetch_for(const Layout &thread) const
  {
    constexpr BrickLayout<dim> brick{n};
    const auto fetch = [&](const auto *first, const int count) {
      prefetch(first, count, number, Layout::per_element);
    };
    if constexpr (fused) {
      const Update<Number> &update = work.destination.update;
      fetch(update.rhs + first_inner, brick.n_inner());
      if (update.inverse_diagonal != nullptr)
        fetch(update.inverse_diagonal + first_inner, brick.n_inner());
      if (!update.previous_is_zero)
        fetch(update.out + first_inner, brick.n_inner());
    }
    constexpr Index ahead = prefetch_distance * Layout::n_elements;
    if (thread.element + ahead < work.lists.n_elements * work.lists.n_components) {
      fetch(work.source.owned + first_inner + ahead * brick.n_inner(), brick.n_inner());
      fetch(shell + ahead * brick.n_shell(), brick.n_shell());
    }
  }

  LOBATTO_INLINE void gather(Number (&line)[n]) const
  {
    if (is_inner()) {
      const Index bottom = shell_index(0), top = shell_index(n - 1);
      LOBATTO_UNROLL
      for (int k = 1; k < n - 1; ++k)
        line[k] = work.source.owned[inner_index(k)];
      line[0] = work.source.value_or_zero(bottom);
      line[n - 1] = work.source.value_or_zero(top);
    } else {
      Index indices[n];
      load_ring_indices(indices);
      internal::gather(work.source, indices, line);
    }
  }

  /// Each branch loads all that it needs before its first store, which might alias it.
  template <bool fused>
  LOBATTO_INLINE void scatter(Number (&line)[n]) const
  {
    const Destination<Number> &destination = work.destination;
    if (is_inner()) {
      const Index ends[2] = {shell_index(0), shell_index(n - 1)};
      if constexpr (fused)
        update_line(destination.update, work.source.owned, line,
                    [&](const int k) { return inner_index(k); });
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

  int a, b;

private:
  LOBATTO_INLINE bool is_inner() const { return number < n_inner_lines; }

  LOBATTO_INLINE Size inner_index(const int k) const
  {
    return Size(first_inner + number) + (k - 1) * n_inner_lines;
  }

  LOBATTO_INLINE Index shell_index(const int k) const
  {
    constexpr BrickLayout<dim> brick{n};
    const int layer_start = k == 0 ? 0 : brick.layer_size() + (k - 1) * brick.ring_size();
    return shell[layer_start + (k == 0 || k == n - 1 ? a + n * b : number - n_inner_lines)];
  }

  LOBATTO_INLINE void load_ring_indices(Index (&indices)[n]) const
  {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      indices[k] = shell_index(k);
  }

  const KroneckerWork<Number> &work;
  int number;
  const Index *shell;
  Index first_inner;
};

template <typename Number, typename Layout, int degree, bool fused, int min_blocks>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    kronecker_brick_kernel(LOBATTO_ARGUMENTS KroneckerArguments<Number> arguments)
{
  const KroneckerWork<Number> &work = arguments.work;
  const Layout thread(work.lists.n_elements * work.lists.n_components);
  const KroneckerSweeps<Layout, Number, degree> sweeps(thread, arguments);
  const BrickLine<Layout, Number> brick_line(thread, work);

  Number line[Layout::side];
  brick_line.gather(line);
  brick_line.template prefetch_for<fused>(thread);
  sweeps.multiply(brick_line.a, brick_line.b, line);
  if (thread.has_element)
    brick_line.template scatter<fused>(line);
}
} // namespace lobatto::internal
