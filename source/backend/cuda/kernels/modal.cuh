#pragma once

// Bricks of boxes that differ in their coefficients or sizes. In the modes of the interval, a box's
// matrix is diagonal, so six sweeps apply it. The thread layout is that of brick_tiles.cuh, with
// modes for points, and an "element" is one index list.

#include "backend/cuda/kernels/brick_tiles.cuh"

namespace lobatto::internal
{
/// Even modes read the sums of mirrored nodes, and odd ones their differences.
template <typename Number, int n_>
struct ModalSweeps
{
  static constexpr int n = n_, q = n_, n_even = (n + 1) / 2, n_odd = n / 2;

  template <bool transpose>
  LOBATTO_INLINE void interpolate(const Number (&in)[n], Number (&out)[n]) const
  {
    if constexpr (transpose) {
      LOBATTO_UNROLL
      for (int j = 0; j < n_even; ++j) {
        const Number even = short_dot<n_even>(to_modes + j, n, in);
        const Number odd = short_dot<n_odd>(to_modes + n_even * n + j, n, in + n_even);
        out[n - 1 - j] = even - odd;
        out[j] = j < n_odd ? even + odd : even;
      }
    } else {
      Number sums[n_even], differences[n_even];
      LOBATTO_UNROLL
      for (int j = 0; j < n_even; ++j) {
        sums[j] = j < n_odd ? in[j] + in[n - 1 - j] : in[j];
        differences[j] = in[j] - in[n - 1 - j];
      }
      LOBATTO_UNROLL
      for (int i = 0; i < n; ++i)
        out[i] = i < n_even ? short_dot<n_even>(to_modes + i * n, 1, sums)
                            : short_dot<n_odd>(to_modes + i * n, 1, differences);
    }
  }

  const Number *to_modes;
};

/// One load takes several of a box's factors where it can.
template <typename Number, int dim>
struct alignas(dim == 3 ? 16 : sizeof(Number)) BoxFactors
{
  Number of[dim + 1];
};

template <typename Number, typename Layout, int degree, bool fused, int min_blocks, bool hanging,
          int row_length>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    modal_kernel(LOBATTO_ARGUMENTS ModalArguments<Number> arguments)
{
  constexpr int dim = Layout::dim, n = degree + 1, k = Layout::side / n;
  using Tiles = BrickTiles<Layout, Number, ModalSweeps<Number, n>, k, row_length, 1>;
  using NodeThread = typename Tiles::NodeThread;

  const KroneckerWork<Number> &work = arguments.work;
  const EarlyStart start(work.destination.beside_previous);
  const Index n_components = work.lists.n_components;
  const Layout thread(work.lists.n_elements * n_components);
  const NodeThread nodes(work.lists.n_elements * n_components);
  const bool has_nodes = nodes.slot < Layout::n_elements;
  const ModalSweeps<Number, n> sweeps{arguments.to_modes};
  const Tiles tiles(thread, sweeps);
  const BrickLine<dim, Tiles::n_nodes, Number> brick(nodes.a + Tiles::n_nodes * nodes.b, work.lists,
                                                     work.bricks,
                                                     work.bricks.list(nodes.element, n_components));
  const auto *factors = reinterpret_cast<const BoxFactors<Number, dim> *>(work.factors) +
                        Size(thread.element / n_components) * power(k, dim);
  const FamilyMask mask =
      hanging ? work.bricks.masks[work.bricks[nodes.element / n_components]] : FamilyMask();
  const Tile<NodeThread, Number> node_tile(nodes);

  prefetch(work.factors + Size(thread.element / n_components) * power(k, dim) * (dim + 1),
           power(k, dim) * (dim + 1), thread.a + Layout::side * thread.b, Layout::per_element);
  Number line[Tiles::n_nodes] = {};
  if (has_nodes) {
    brick.gather(work.source, line);
    if constexpr (fused)
      brick.prefetch_update(work.destination.update);
    brick.prefetch_list(work, nodes.element + prefetch_distance * Layout::n_elements);
  }
  if constexpr (hanging) {
    brick.template resolve<false>(mask, work.lists.hanging_weights, node_tile, has_nodes, line);
    __syncthreads();
  }
  if (has_nodes)
    tiles.template put<false>(0, nodes.slot, brick.a, brick.b, line);
  tiles.template sweep_across<false, false, 1>();

  const Number along_y = arguments.eigenvalues[thread.a % n];
  const Number along_z = arguments.eigenvalues[thread.b % n];
  factors += k * (thread.a / n + k * (thread.b / n));
  tiles.template for_each_cell<1, 1, 1, true>([&](const int x, Number(&lines)[1][dim][n]) {
    const BoxFactors<Number, dim> box = factors[x];
    Number across = box.of[dim] + box.of[1] * along_y, modes[n];
    if constexpr (dim == 3)
      across += box.of[2] * along_z;
    sweeps.template interpolate<false>(lines[0][0], modes);
    LOBATTO_UNROLL
    for (int i = 0; i < n; ++i)
      modes[i] *= i == 0 ? across : across + box.of[0] * arguments.eigenvalues[i];
    sweeps.template interpolate<true>(modes, lines[0][0]);
  });

  tiles.template sweep_across<true, false, 1>();
  if (has_nodes)
    tiles.template take<false>(0, nodes.slot, brick.a, brick.b, line);
  if constexpr (hanging) {
    __syncthreads();
    brick.template resolve<true>(mask, work.lists.hanging_weights, node_tile, has_nodes, line);
  }
  if (has_nodes && nodes.has_element)
    brick.template scatter<fused>(work.destination, work.source.owned, line);
}
} // namespace lobatto::internal
