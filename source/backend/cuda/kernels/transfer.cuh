#pragma once

// Prolongation and restriction. The thread layout is that of lines.cuh, with the fine nodes' side,
// and an "element" is one index list. The sweeps work in place in one tile.

#include "backend/cuda/kernels/lines.cuh"

namespace lobatto::internal
{
/// Sweeps the n_a by n_b lines along `axis`.
template <int axis, bool transpose, int n_in, int n_out, int n_a, int n_b, typename Layout,
          typename Number>
LOBATTO_INLINE void sweep_tile(const Layout &thread, const Number *matrix)
{
  if (thread.template within<n_a, n_b>()) {
    const Tile<Layout, Number> tile(thread);
    Number in[n_in], out[n_out];
    tile.template read<axis>(in);
    contract<transpose>(matrix, in, out);
    tile.template write<axis>(out);
  }
  __syncthreads();
}

template <typename Number, typename Layout, int n_coarse, bool hanging, bool transpose>
__global__ void __launch_bounds__(Layout::shape().n_threads())
    transfer_kernel(LOBATTO_ARGUMENTS TransferArguments<Number> arguments)
{
  constexpr int dim = Layout::dim, n_fine = Layout::side, last = dim - 1;
  const TransferWork<Number> &work = arguments.work;
  const IndexLists<Number> &lists = work.coarse_lists;
  const Layout thread(lists.n_elements * lists.n_components);
  const HangingMask mask =
      hanging ? lists.masks[thread.element / lists.n_components] : HangingMask();
  const Tile<Layout, Number> tile(thread);

  Index coarse_indices[n_coarse], fine_indices[n_fine];
  Number coarse[n_coarse], fine[n_fine];
  load_indices(thread, lists.indices, thread.element, coarse_indices);
  load_indices(thread, work.fine_indices, thread.element, fine_indices);
  LOBATTO_UNROLL
  for (int k = 0; k < n_fine; ++k)
    fine[k] = fine_indices[k] == no_index ? 0 : work.fine[fine_indices[k]];

  if constexpr (transpose) {
    contract<true>(arguments.matrix, fine, coarse);
    tile.template write<last>(coarse);
    __syncthreads();
    if constexpr (dim > 1)
      sweep_tile<0, true, n_fine, n_coarse, dim == 3 ? n_fine : n_coarse, n_coarse>(
          thread, arguments.matrix);
    if constexpr (dim > 2)
      sweep_tile<1, true, n_fine, n_coarse, n_coarse, n_coarse>(thread, arguments.matrix);
    tile.template read<last>(coarse);
    if constexpr (hanging)
      resolve_hanging_nodes<true>(thread, mask, lists.hanging_weights, coarse);
    LOBATTO_UNROLL
    for (int k = 0; k < n_coarse; ++k)
      if (thread.has_element && coarse_indices[k] != no_index)
        atomic_add(&work.coarse[coarse_indices[k]], coarse[k]);
  } else {
    gather(work.coarse, coarse_indices, coarse);
    if constexpr (hanging)
      resolve_hanging_nodes<false>(thread, mask, lists.hanging_weights, coarse);
    tile.template write<last>(coarse);
    __syncthreads();
    if constexpr (dim > 2)
      sweep_tile<1, false, n_coarse, n_fine, n_coarse, n_coarse>(thread, arguments.matrix);
    if constexpr (dim > 1)
      sweep_tile<0, false, n_coarse, n_fine, dim == 3 ? n_fine : n_coarse, n_coarse>(
          thread, arguments.matrix);
    tile.template read<last>(coarse);
    contract<false, true>(arguments.matrix, coarse, fine);
    LOBATTO_UNROLL
    for (int k = 0; k < n_fine; ++k)
      if (thread.has_element && fine_indices[k] != no_index)
        work.fine[fine_indices[k]] = fine[k];
  }
}
} // namespace lobatto::internal
