#pragma once

// The general kernel: any point function, geometry and quadrature. The thread layout is that of
// lines.cuh. For scalar physics on several components, blockIdx.y is the component.

#include "backend/cuda/kernels/sum_factorisation.cuh"
#include "backend/portable/point.h"

namespace lobatto::internal
{
/// The point function along this thread's line of points.
template <typename Function, typename Layout, typename Number, int q, Geometry geometry>
class PointLine
{
  static constexpr int dim = Layout::dim;
  static constexpr int n_components = Function::n_components;
  static constexpr int n_lines = power(q, dim - 1);

public:
  /// [component][value, then gradient]
  using Channels = Number[n_components][1 + dim];

  LOBATTO_INLINE PointLine(const Layout &thread, const ElementArguments<Number> &arguments)
      : arguments(arguments), work(arguments.work), element(thread.element),
        frame(work.geometry + Size(element) * work.geometry_size, n_lines * q)
  {
    // Threads with no line of points repeat the first.
    const bool has_line = thread.template within<q>();
    const int a = has_line ? thread.a : 0, b = has_line ? thread.b : 0;
    line = a + q * b;
    line_weight = (dim > 1 ? arguments.weights[a] : 1) * (dim > 2 ? arguments.weights[b] : 1);
    frame.enter_line(arguments.points[a], arguments.points[b]);
  }

  /// Turns values and reference gradients at point k into what is tested against them.
  LOBATTO_INLINE void apply(const int k, Channels &channels)
  {
    evaluate(k, channels);
    constexpr bool reads_field = Function::reads_value || Function::reads_gradient;
    const Number weight =
        reads_field || work.weighted ? line_weight * arguments.weights[k] : 1 / frame.determinant();
    LOBATTO_UNROLL
    for (int c = 0; c < n_components; ++c) {
      if constexpr (Function::tests_value)
        channels[c][0] *= weight * frame.determinant();
      if constexpr (Function::tests_gradient)
        frame.to_reference(channels[c] + 1, weight);
    }
  }

  /// Turns values and reference gradients at point k into the point function's result, to be
  /// stored.
  LOBATTO_INLINE void weigh(const int k, Channels &channels)
  {
    evaluate(k, channels);
    const Number weight =
        work.weighted ? line_weight * arguments.weights[k] * frame.determinant() : 1;
    LOBATTO_UNROLL
    for (int i = 0; i < n_components * (1 + dim); ++i)
      channels[i / (1 + dim)][i % (1 + dim)] *= weight;
  }

  LOBATTO_INLINE void store(const Number (&lines)[n_components][1 + dim][q]) const
  {
    constexpr int first = Function::tests_value ? 0 : 1;
    constexpr int n_tested = (Function::tests_gradient ? 1 + dim : 1) - first;
    Number *output = work.point_output + blockIdx.y * (n_components * n_tested) * work.point_stride;
    LOBATTO_UNROLL
    for (int entry = 0; entry < n_components * n_tested; ++entry, output += work.point_stride) {
      LOBATTO_UNROLL
      for (int k = 0; k < q; ++k)
        output[position(k)] = lines[entry / n_tested][first + entry % n_tested][k];
    }
  }

private:
  LOBATTO_INLINE Size position(const int k) const
  {
    return Size(element) * (n_lines * q) + line + k * n_lines;
  }

  /// Only the last load depends on k, so the compiler does the rest once for the line.
  LOBATTO_INLINE Number coefficient(const CoefficientView<Number> &view, const int k) const
  {
    const Size first =
        blockIdx.y * view.component_stride + (view.per_point ? position(0) : element);
    const Number at_first = view.data != nullptr ? view.data[first] : view.constant;
    return k > 0 && view.per_point ? view.data[first + k * n_lines] : at_first;
  }

  LOBATTO_INLINE void evaluate(const int k, Channels &channels)
  {
    frame.enter_point(arguments.points[k], k * n_lines + line);
    Point<Function, dim, Number> point{};
    LOBATTO_UNROLL
    for (int i = 0; i < Function::n_coefficients; ++i)
      point.coefficient[i] = coefficient(work.coefficients[i], k);
    LOBATTO_UNROLL
    for (int c = 0; c < n_components; ++c) {
      if constexpr (Function::reads_value)
        point.value[c] = channels[c][0];
      if constexpr (Function::reads_gradient) {
        frame.to_physical(channels[c] + 1);
        for (int d = 0; d < dim; ++d)
          point.gradient[c][d] = channels[c][1 + d];
      }
    }
    Function::evaluate(point);
    LOBATTO_UNROLL
    for (int c = 0; c < n_components; ++c) {
      channels[c][0] = point.test_value[c];
      for (int d = 0; d < dim; ++d)
        channels[c][1 + d] = point.test_gradient[c][d];
    }
  }

  const ElementArguments<Number> &arguments;
  const ElementWork<Number> &work;
  Index element;
  Frame<geometry, dim, Number> frame;
  int line;
  Number line_weight;
};

template <int n_coefficients, int q, Geometry geometry, typename Layout, typename Number>
LOBATTO_INLINE void prefetch_point_data(const Layout &thread, const ElementWork<Number> &work)
{
  constexpr int n_points = power(q, Layout::dim);
  const int number = thread.a + Layout::side * thread.b;
  // A matrix at each point saturates memory, and would leave the cache again before its use.
  if constexpr (geometry != Geometry::curved && geometry != Geometry::metric)
    prefetch(work.geometry + Size(thread.element) * work.geometry_size, work.geometry_size, number,
             Layout::per_element);
  for (int i = 0; i < n_coefficients; ++i)
    if (const CoefficientView<Number> &view = work.coefficients[i]; view.per_point)
      prefetch(view.data + blockIdx.y * view.component_stride + Size(thread.element) * n_points,
               n_points, number, Layout::per_element);
}

template <template <int, typename> class Physics, typename Number, typename Layout, int n, int q,
          bool collocated, bool folded, Geometry geometry, bool hanging, ElementTask task,
          int min_blocks>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    element_kernel(LOBATTO_ARGUMENTS ElementArguments<Number> arguments)
{
  constexpr int dim = Layout::dim;
  using Function = Physics<dim, Number>;
  constexpr int n_components = Function::n_components;
  const ElementWork<Number> &work = arguments.work;
  const Layout thread(work.lists.n_elements);
  const SumFactorisation<Layout, Number, n, q, collocated, folded> sweeps(thread, arguments);
  const Size first_list = Size(thread.element) * work.lists.n_components + blockIdx.y;
  const HangingMask mask =
      hanging && work.lists.masks != nullptr ? work.lists.masks[thread.element] : HangingMask();

  prefetch_point_data<Function::n_coefficients, q, geometry>(thread, work);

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
      if constexpr (hanging)
        resolve_hanging_nodes<false>(thread, plain ? HangingMask() : mask,
                                     work.lists.hanging_weights, nodes);
      sweeps.template evaluate<Function::reads_gradient>(nodes, lines[c]);
    }
  }

  PointLine<Function, Layout, Number, q, geometry> points(thread, arguments);
  LOBATTO_UNROLL
  for (int k = 0; k < q; ++k) {
    Number channels[n_components][1 + dim];
    LOBATTO_UNROLL
    for (int i = 0; i < n_components * (1 + dim); ++i)
      channels[i / (1 + dim)][i % (1 + dim)] = lines[i / (1 + dim)][i % (1 + dim)][k];
    if constexpr (task != ElementTask::to_points)
      points.apply(k, channels);
    else
      points.weigh(k, channels);
    LOBATTO_UNROLL
    for (int i = 0; i < n_components * (1 + dim); ++i)
      lines[i / (1 + dim)][i % (1 + dim)][k] = channels[i / (1 + dim)][i % (1 + dim)];
  }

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
template <template <int, typename> class Physics, typename Number, typename Layout, int n, int q,
          Geometry geometry>
__global__ void __launch_bounds__(Layout::shape().n_threads())
    diagonal_kernel(LOBATTO_ARGUMENTS ElementArguments<Number> arguments)
{
  constexpr int dim = Layout::dim;
  using Function = Physics<dim, Number>;
  const ElementWork<Number> &work = arguments.work;
  const Layout thread(work.lists.n_elements);
  const SumFactorisation<Layout, Number, n, q, false, false> sweeps(thread, arguments);
  PointLine<Function, Layout, Number, q, geometry> points(thread, arguments);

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
