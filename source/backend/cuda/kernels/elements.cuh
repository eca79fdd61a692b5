#pragma once

// The general kernel: any point function, geometry and quadrature. The thread layout is that of
// lines.cuh. For scalar physics on several components, blockIdx.y is the component.

#include "backend/cuda/kernels/point_line.cuh"
#include "backend/cuda/kernels/sum_factorisation.cuh"

namespace lobatto::internal
{
template <typename Function, typename Form, int q, typename Layout, typename Number>
LOBATTO_INLINE auto maps_of_cell(const Layout &thread, const ElementArguments<Number> &arguments)
{
  constexpr bool with_gradient = Function::reads_gradient || Function::tests_gradient;
  return CellMaps<Form, Layout, Number, q, 1>(
      thread, arguments,
      Layout::shape().element_kernel_storage(with_gradient && !Layout::one_buffer));
}

/// Threads with no line of points repeat the first.
template <typename Function, typename Form, int q, typename Layout, typename Number, typename Maps>
LOBATTO_INLINE auto points_of_cell(const Layout &thread, const ElementArguments<Number> &arguments,
                                   const Maps &maps)
{
  const bool has_line = thread.template within<q>();
  const int a = has_line ? thread.a : 0, b = has_line ? thread.b : 0;
  return point_line<Function, Form, Layout::dim, q>(arguments, thread.element, a, b,
                                                    maps.frame(0, a, b));
}

template <template <int, typename> class Physics, typename Number, typename Layout, typename Sweeps,
          typename Form, bool hanging, ElementTask task, int min_blocks>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    element_kernel(LOBATTO_ARGUMENTS ElementArguments<Number> arguments)
{
  constexpr int dim = Layout::dim, n = Sweeps::n, q = Sweeps::q;
  using Function = Physics<dim, Number>;
  constexpr int n_components = Function::n_components;
  const ElementWork<Number> &work = arguments.work;
  const EarlyStart start(work.destination.beside_previous);
  const Layout thread(work.lists.n_elements);
  const SumFactorisation<Layout, Number, Sweeps> sweeps(thread, arguments);
  const Size first_list = Size(thread.element) * work.lists.n_components + blockIdx.y;
  const HangingMask mask =
      hanging && work.lists.masks != nullptr ? work.lists.masks[thread.element] : HangingMask();

  const auto maps = maps_of_cell<Function, Form, q>(thread, arguments);
  maps.prefetch_data(work.geometry_size);
  prefetch_coefficients<Function, Form, power(q, dim)>(thread, work);

  Number lines[n_components][1 + dim][q] = {};
  if constexpr (Function::reads_value || Function::reads_gradient) {
    const bool plain = work.plain_indices != nullptr;
    LOBATTO_UNROLL
    for (int c = 0; c < n_components; ++c) {
      Index indices[n];
      Number nodes[n];
      load_indices(thread, plain ? work.plain_indices : work.lists.indices, first_list + c,
                   indices);
      gather(work.source, indices, nodes);
      if (c == 0)
        maps.prepare();
      if constexpr (hanging)
        resolve_hanging_nodes<false>(thread, plain ? HangingMask() : mask,
                                     work.lists.hanging_weights, nodes);
      sweeps.template evaluate<Function::reads_gradient>(nodes, lines[c]);
    }
  } else if constexpr (Form::kind == Geometry::polynomial) {
    maps.prepare();
    __syncthreads();
  }

  auto points = points_of_cell<Function, Form, q>(thread, arguments, maps);
  points.template transform<task == ElementTask::to_points>(lines);

  if constexpr (task == ElementTask::to_points) {
    if (thread.has_element && thread.template within<q>())
      points.store(lines);
  } else {
    LOBATTO_UNROLL
    for (int c = 0; c < n_components; ++c) {
      Index indices[n];
      Number nodes[n];
      load_indices(thread, work.lists.indices, first_list + c, indices);
      sweeps.template integrate<Function::tests_value, Function::tests_gradient>(lines[c], nodes);
      if constexpr (hanging)
        resolve_hanging_nodes<true>(thread, mask, work.lists.hanging_weights, nodes);
      if (thread.has_element)
        scatter<task == ElementTask::fused_product>(work.destination, work.source.owned, indices,
                                                    nodes);
    }
  }
}

/// A linear point function is a matrix between channels. Its entries are found by feeding it unit
/// vectors, and each is integrated against the product of two channels of a shape function.
template <template <int, typename> class Physics, typename Number, typename Layout, typename Sweeps,
          typename Form>
__global__ void __launch_bounds__(Layout::shape().n_threads())
    diagonal_kernel(LOBATTO_ARGUMENTS ElementArguments<Number> arguments)
{
  constexpr int dim = Layout::dim, n = Sweeps::n, q = Sweeps::q;
  using Function = Physics<dim, Number>;
  const ElementWork<Number> &work = arguments.work;
  const EarlyStart start(work.destination.beside_previous);
  const Layout thread(work.lists.n_elements);
  const SumFactorisation<Layout, Number, Sweeps> sweeps(thread, arguments);
  const auto maps = maps_of_cell<Function, Form, q>(thread, arguments);
  maps.prepare();
  __syncthreads();
  auto points = points_of_cell<Function, Form, q>(thread, arguments, maps);

  for (int c = 0; c < Function::n_components; ++c) {
    Number nodes[n] = {};
    for (int i = Function::reads_value ? 0 : 1; i < (Function::reads_gradient ? 1 + dim : 1); ++i) {
      Number column[1 + dim][q];
      for (int k = 0; k < q; ++k) {
        Number channels[Function::n_components][1 + dim] = {};
        channels[c][i] = 1;
        points.apply(k, channels);
        for (int j = 0; j < 1 + dim; ++j)
          column[j][k] = channels[c][j];
      }
      for (int j = Function::tests_value ? 0 : 1; j < (Function::tests_gradient ? 1 + dim : 1); ++j)
        sweeps.add_diagonal(i, j, column[j], nodes);
    }
    Index indices[n];
    load_indices(thread, work.lists.indices,
                 Size(thread.element) * work.lists.n_components + blockIdx.y + c, indices);
    if (thread.has_element)
      scatter<false>(work.destination, work.source.owned, indices, nodes);
  }
}
} // namespace lobatto::internal
