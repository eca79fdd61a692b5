#pragma once

// The general kernel's product on bricks. The thread layout is that of brick_tiles.cuh. An element
// has k cells a side: a whole brick, or a part of one that has `k_whole`. For scalar physics on
// several components, blockIdx.y is the component.

#include "backend/cuda/kernels/brick_tiles.cuh"
#include "backend/cuda/kernels/point_line.cuh"
#include "backend/cuda/kernels/sum_factorisation.cuh"

namespace lobatto::internal
{
/// With `one_map` the element has one geometry, and `points` go on from cell to cell.
template <template <int, typename> class Physics, typename Number, typename Layout, typename Sweeps,
          typename Form, int k_whole, int row_length, bool one_map, bool fused, int min_blocks>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    brick_kernel(LOBATTO_ARGUMENTS ElementArguments<Number> arguments)
{
  constexpr int dim = Layout::dim, n = Sweeps::n, q = Sweeps::q, k = Layout::side / q;
  constexpr int n_cells = power(k, dim), n_parts = power(k_whole / k, dim);
  using Function = Physics<dim, Number>;
  constexpr int n_components = Function::n_components;
  constexpr bool reads_gradient = Function::reads_gradient;
  constexpr bool tests_gradient = Function::tests_gradient;
  constexpr int n_channels = reads_gradient || tests_gradient ? dim : 1;
  using Tiles = BrickTiles<Layout, Number, Sweeps, k, row_length, n_channels>;
  constexpr int n_nodes = Tiles::n_nodes;

  const ElementWork<Number> &work = arguments.work;
  const EarlyStart start(work.destination.beside_previous);
  const Layout thread(work.lists.n_elements * n_parts);
  const typename Tiles::NodeThread nodes(work.lists.n_elements * n_parts);
  const bool has_nodes = nodes.slot < Layout::n_elements;
  const Sweeps sweeps{arguments};
  const Tiles tiles(thread, sweeps);
  const auto line_of = [&](const int c) {
    const int number = nodes.a + n_nodes * nodes.b;
    const Index list =
        work.bricks[nodes.element / n_parts] * work.lists.n_components + blockIdx.y + c;
    if constexpr (n_parts == 1)
      return BrickLine<dim, n_nodes, Number>(number, work.lists, work.bricks, list);
    else
      return PartLine<dim, n_nodes, k_whole *(n - 1) + 1, Number>(number, work.lists, work.bricks,
                                                                  list, nodes.element % n_parts);
  };

  const CellMaps<Form, Layout, Number, q, one_map ? 1 : n_cells> maps(thread, arguments);
  maps.prefetch_data(one_map ? (dim << dim) - dim : n_cells * work.geometry_size);
  prefetch_coefficients<Function, Form, n_cells * power(q, dim)>(thread, work);
  const int a = thread.a % q, b = thread.b % q;
  const int first_cell = cell_in_brick(dim, 1, thread.a / q) + cell_in_brick(dim, 2, thread.b / q);
  Number lines[n_components][n_nodes];
  if (has_nodes) {
    LOBATTO_UNROLL
    for (int c = 0; c < n_components; ++c)
      line_of(c).gather(work.source, lines[c]);
    if constexpr (n_parts == 1) {
      const Index ahead = nodes.element + prefetch_distance * Layout::n_elements;
      for (int c = 0; c < n_components; ++c)
        line_of(c).prefetch_list(work, ahead * work.lists.n_components + blockIdx.y + c);
    }
  }
  // Diffusion has the registers to find the brick's frame while the values arrive.
  const auto whole_frame = [&] { return maps.template frame<k * q>(0, thread.a, thread.b); };
  [[maybe_unused]] const auto early_frame = [&] {
    if constexpr (one_map && Form::diffusion)
      return whole_frame();
    else
      return nullptr;
  }();
  if (has_nodes) {
    LOBATTO_UNROLL
    for (int c = 0; c < n_components; ++c) {
      const auto line = line_of(c);
      if constexpr (fused && n_parts == 1)
        line.prefetch_update(work.destination.update);
      tiles.template put<reads_gradient>(c, nodes.slot, line.a, line.b, lines[c]);
    }
  }
  tiles.template sweep_across<false, reads_gradient, n_components>();

  const auto along_x = [&](const auto &frame_of) {
    tiles.template for_each_cell<n_components, reads_gradient ? dim : 1, tests_gradient ? dim : 1,
                                 Form::diffusion>([&](const int x,
                                                      Number(&lines)[n_components][dim][n]) {
      const int cell = first_cell + cell_in_brick(dim, 0, x);
      Number channels[n_components][1 + dim][q] = {};
      LOBATTO_UNROLL
      for (int c = 0; c < n_components; ++c)
        sweeps.template to_points<reads_gradient>(lines[c], channels[c]);
      point_line<Function, Form, dim, q>(arguments, thread.element * n_cells + cell, a, b,
                                         frame_of(cell), one_map ? x * q : 0)
          .template transform<false>(channels);
      LOBATTO_UNROLL
      for (int c = 0; c < n_components; ++c)
        sweeps.template from_points<Function::tests_value, tests_gradient>(channels[c], lines[c]);
    });
  };
  if constexpr (one_map && Form::diffusion)
    along_x([&](int /*cell*/) { return early_frame; });
  else if constexpr (one_map)
    along_x([frame = whole_frame()](int /*cell*/) { return frame; });
  else
    along_x([&](const int cell) { return maps.frame(cell, a, b); });

  tiles.template sweep_across<true, tests_gradient, n_components>();
  if (has_nodes && nodes.has_element) {
    LOBATTO_UNROLL
    for (int c = 0; c < n_components; ++c) {
      const auto line = line_of(c);
      Number sums[n_nodes];
      tiles.template take<tests_gradient>(c, nodes.slot, line.a, line.b, sums);
      line.template scatter<fused>(work.destination, work.source.owned, sums);
    }
  }
}
} // namespace lobatto::internal
