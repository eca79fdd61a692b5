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

/// `count` of the point function's components, which have one basis. Their nodes start at
/// `first_entry` of an element's list. For `ElementSpec::consecutive`, `n_consecutive` are those of
/// all the function's components; else it is 0.
template <typename Sweeps, int first, int count, int first_entry, int n_consecutive>
struct ElementField
{
  using LineMatrices = Sweeps;
  static constexpr int n = Sweeps::n, q = Sweeps::q;

  template <typename Layout, typename Number>
  static LOBATTO_INLINE void load(const Layout &thread, const ElementWork<Number> &work,
                                  const Index *lists, const int c, Index (&indices)[n])
  {
    const Index *list = lists + Size(thread.element) * work.lists.width;
    if constexpr (n_consecutive > 0)
      count_indices(thread,
                    *list + blockIdx.y * n_consecutive + first_entry + c * power(n, Layout::dim),
                    indices);
    else
      load_indices(thread, list + first_entry, blockIdx.y + c, indices);
  }

  template <bool fused, typename Layout, typename Number>
  static LOBATTO_INLINE void finish(const Layout &thread, const ElementWork<Number> &work,
                                    const Index (&indices)[n], Number (&nodes)[n])
  {
    if constexpr (n_consecutive > 0) {
      if (thread.has_element && thread.template within<n>())
        finish_own_line(work.destination, indices[0], power(n, Layout::dim - 1), nodes);
    } else if (thread.has_element)
      scatter<fused>(work.destination, work.source.owned, indices, nodes);
  }

  template <typename Function, bool hanging, typename Layout, typename Number, typename Maps,
            typename Lines>
  static LOBATTO_INLINE void evaluate(const Layout &thread,
                                      const ElementArguments<Number> &arguments, const Maps &maps,
                                      const HangingMask mask, Lines &lines)
  {
    constexpr PointTraits own = traits_of<Function, Layout::dim>().of_components(first, count);
    const ElementWork<Number> &work = arguments.work;
    const SumFactorisation<Layout, Number, Sweeps> sweeps(thread, arguments);
    const bool plain = work.plain_indices != nullptr;
    LOBATTO_UNROLL
    for (int c = 0; c < count; ++c) {
      Index indices[n];
      Number nodes[n];
      load(thread, work, plain ? work.plain_indices : work.lists.indices, c, indices);
      if constexpr (n_consecutive > 0)
        read_own_line(work.source.owned + indices[0], power(n, Layout::dim - 1), nodes);
      else
        gather(work.source, indices, nodes);
      if (first + c == 0)
        maps.prepare();
      if constexpr (hanging)
        resolve_hanging_nodes<false>(thread, plain ? HangingMask() : mask,
                                     work.lists.hanging_weights, nodes);
      sweeps.template evaluate<own.reads_gradient>(nodes, lines[first + c]);
    }
  }

  template <typename Function, bool hanging, bool fused, typename Layout, typename Number,
            typename Lines>
  static LOBATTO_INLINE void integrate(const Layout &thread,
                                       const ElementArguments<Number> &arguments,
                                       const HangingMask mask, const Lines &lines)
  {
    constexpr PointTraits own = traits_of<Function, Layout::dim>().of_components(first, count);
    const ElementWork<Number> &work = arguments.work;
    const SumFactorisation<Layout, Number, Sweeps> sweeps(thread, arguments);
    LOBATTO_UNROLL
    for (int c = 0; c < count; ++c) {
      Index indices[n];
      Number nodes[n];
      load(thread, work, work.lists.indices, c, indices);
      sweeps.template integrate<own.tests_value, own.tests_gradient>(lines[first + c], nodes);
      if constexpr (hanging)
        resolve_hanging_nodes<true>(thread, mask, work.lists.hanging_weights, nodes);
      finish<fused>(thread, work, indices, nodes);
    }
  }
};

template <template <int, typename> class Physics, typename Number, typename Layout, typename Form,
          bool hanging, ElementTask task, int min_blocks, typename... Parts>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    element_kernel(LOBATTO_ARGUMENTS ElementArguments<Number> arguments)
{
  constexpr int dim = Layout::dim, q = (Parts::q | ...); // all are equal
  using Function = Physics<dim, Number>;

  const ElementWork<Number> &work = arguments.work;
  const EarlyStart start(work.destination.beside_previous);
  const Layout thread(work.lists.n_elements);
  const HangingMask mask =
      hanging && work.lists.masks != nullptr ? work.lists.masks[thread.element] : HangingMask();

  const auto maps = maps_of_cell<Function, Form, q>(thread, arguments);
  maps.prefetch_data(work.geometry_size);
  prefetch_coefficients<Function, Form, power(q, dim)>(thread, work);
  Number lines[Function::n_components][1 + dim][q] = {};
  if constexpr (Function::reads_value || Function::reads_gradient)
    (Parts::template evaluate<Function, hanging>(thread, arguments, maps, mask, lines), ...);
  else if constexpr (Form::kind == Geometry::polynomial) {
    maps.prepare();
    __syncthreads();
  }

  auto points = points_of_cell<Function, Form, q>(thread, arguments, maps);
  points.template transform<task == ElementTask::to_points>(lines);
  if constexpr (task == ElementTask::to_points) {
    if (thread.has_element && thread.template within<q>())
      points.store(lines);
  } else
    (Parts::template integrate<Function, hanging, task == ElementTask::fused_product>(
         thread, arguments, mask, lines),
     ...);
}

/// A linear point function is a matrix between channels. Its entries are found by feeding it unit
/// vectors, and each is integrated against the product of two channels of a shape function.
template <template <int, typename> class Physics, typename Number, typename Layout, typename Part,
          typename Form>
__global__ void __launch_bounds__(Layout::shape().n_threads())
    diagonal_kernel(LOBATTO_ARGUMENTS ElementArguments<Number> arguments)
{
  using Sweeps = typename Part::LineMatrices;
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
    Part::load(thread, work, work.lists.indices, c, indices);
    Part::template finish<false>(thread, work, indices, nodes);
  }
}
} // namespace lobatto::internal
