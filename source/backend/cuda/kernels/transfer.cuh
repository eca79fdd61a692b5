#pragma once

// Prolongation and restriction. The thread layout is that of lines.cuh, with the fine nodes' side,
// and an "element" is one index list: of a cell, or of a brick with k cells a side. The sweeps work
// in place in one tile.

#include "backend/cuda/kernels/brick_lines.cuh"

namespace lobatto::internal
{
/// `contract` along a line of k cells, which share their ends.
template <int k, bool transpose, bool add = false, int n_in, int n_out, typename Number>
LOBATTO_INLINE void contract_cells(const Number *matrix, const Number (&in)[n_in],
                                   Number (&out)[n_out])
{
  constexpr int n_fine = transpose ? n_in : n_out, fine_degree = (n_fine - 1) / k;
  constexpr int coarse_degree = ((transpose ? n_out : n_in) - 1) / k;
  if constexpr (k == 1)
    contract<transpose, add>(matrix, in, out);
  else {
    LOBATTO_UNROLL
    for (int i = 0; !add && i < n_out; ++i)
      out[i] = 0;
    LOBATTO_UNROLL
    for (int i = 0; i < n_fine; ++i) {
      // The ends of a cell are nodes on both levels.
      const int first = i / fine_degree * coarse_degree, row = i % fine_degree;
      LOBATTO_UNROLL
      for (int j = 0; j <= (row == 0 ? 0 : coarse_degree); ++j)
        out[transpose ? first + j : i] +=
            (row == 0 ? 1 : matrix[row * (coarse_degree + 1) + j]) * in[transpose ? i : first + j];
    }
  }
}

/// Sweeps the n_a by n_b lines along `axis`.
template <int k, int axis, bool transpose, int n_in, int n_out, int n_a, int n_b, typename Layout,
          typename Number>
LOBATTO_INLINE void sweep_tile(const Layout &thread, const Number *matrix)
{
  if (thread.template within<n_a, n_b>()) {
    const Tile<Layout, Number> tile(thread);
    Number in[n_in], out[n_out];
    tile.template read<axis>(in);
    contract_cells<k, transpose>(matrix, in, out);
    tile.template write<axis>(out);
  }
  __syncthreads();
}

/// A cell's fine line, with the calls of `BrickLine`.
template <int n, typename Number>
struct CellLine
{
  template <typename Layout>
  LOBATTO_INLINE CellLine(const Layout &thread, const Index *lists) : a(thread.a), b(thread.b)
  {
    load_indices(thread, lists, thread.element, indices);
  }

  LOBATTO_INLINE void gather(const LocalVector<const Number> &source, Number (&line)[n]) const
  {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      line[k] = indices[k] == no_index ? 0 : source.owned[indices[k]];
  }

  LOBATTO_INLINE void store(Number *vector, const Number (&line)[n]) const
  {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      if (indices[k] != no_index)
        vector[indices[k]] = line[k];
  }

  int a, b;
  Index indices[n];
};

template <int k, typename Layout, typename Number>
LOBATTO_INLINE auto fine_line_of(const Layout &thread, const TransferWork<Number> &work)
{
  if constexpr (k == 1)
    return CellLine<Layout::side, Number>(thread, work.fine_indices);
  else
    return BrickLine<Layout::dim, Layout::side, Number>(
        thread.a + Layout::side * thread.b, work.fine_indices, thread.element, work.fine_bricks,
        work.fine_bricks.list(thread.element, work.coarse_lists.n_components));
}

template <typename Number, typename Layout, int k, int n_coarse, bool hanging, bool transpose>
__global__ void __launch_bounds__(Layout::shape().n_threads())
    transfer_kernel(LOBATTO_ARGUMENTS TransferArguments<Number> arguments)
{
  constexpr int dim = Layout::dim, n_fine = Layout::side, last = dim - 1;
  const TransferWork<Number> &work = arguments.work;
  const EarlyStart start(work.beside_previous);
  const IndexLists<Number> &lists = work.coarse_lists;
  const Layout thread(lists.n_elements * lists.n_components);
  const HangingMask mask =
      hanging ? lists.masks[thread.element / lists.n_components] : HangingMask();
  const Tile<Layout, Number> tile(thread);

  Index coarse_indices[n_coarse];
  Number coarse[n_coarse], fine[n_fine];
  load_indices(thread, lists.indices, thread.element, coarse_indices);
  const auto fine_line = fine_line_of<k>(thread, work);
  fine_line.gather({work.fine, nullptr, no_index}, fine);

  if constexpr (transpose) {
    contract_cells<k, true>(arguments.matrix, fine, coarse);
    tile.from(fine_line.a, fine_line.b).template write<last>(coarse);
    __syncthreads();
    if constexpr (dim > 1)
      sweep_tile<k, 0, true, n_fine, n_coarse, dim == 3 ? n_fine : n_coarse, n_coarse>(
          thread, arguments.matrix);
    if constexpr (dim > 2)
      sweep_tile<k, 1, true, n_fine, n_coarse, n_coarse, n_coarse>(thread, arguments.matrix);
    tile.template read<last>(coarse);
    if constexpr (hanging)
      resolve_hanging_nodes<true>(thread, mask, lists.hanging_weights, coarse);
    LOBATTO_UNROLL
    for (int i = 0; i < n_coarse; ++i)
      if (thread.has_element && coarse_indices[i] != no_index)
        atomic_add(&work.coarse[coarse_indices[i]], coarse[i]);
  } else {
    gather(work.coarse, coarse_indices, coarse);
    if constexpr (hanging)
      resolve_hanging_nodes<false>(thread, mask, lists.hanging_weights, coarse);
    tile.template write<last>(coarse);
    __syncthreads();
    if constexpr (dim > 2)
      sweep_tile<k, 1, false, n_coarse, n_fine, n_coarse, n_coarse>(thread, arguments.matrix);
    if constexpr (dim > 1)
      sweep_tile<k, 0, false, n_coarse, n_fine, dim == 3 ? n_fine : n_coarse, n_coarse>(
          thread, arguments.matrix);
    tile.from(fine_line.a, fine_line.b).template read<last>(coarse);
    contract_cells<k, false, true>(arguments.matrix, coarse, fine);
    if (thread.has_element)
      fine_line.store(work.fine, fine);
  }
}
} // namespace lobatto::internal
