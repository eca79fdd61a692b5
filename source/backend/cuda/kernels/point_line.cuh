#pragma once

#include "backend/cuda/kernels/cell_maps.cuh"
#include "backend/cuda/kernels/view.cuh"
#include "backend/portable/face_adapter.h"

namespace lobatto::internal
{
/// For scalar physics on several components.
template <typename Number>
LOBATTO_INLINE Index component_of(const ElementWork<Number> &work)
{
  return work.first_component + blockIdx.y;
}

/// The point function along a cell's line of points. For diffusion the frame stands in for it.
template <typename Function, int dim, typename Number, int q, typename Form, typename AnyFrame>
class PointLine
{
  static constexpr int n_components = Function::n_components;
  static constexpr int n_lines = power(q, dim - 1);

public:
  /// [component][value, then gradient]
  using Channels = Number[n_components][1 + dim];
  using Lines = Number[n_components][1 + dim][q];

  /// The line is at (a, b) in `element`, and for the frame it starts at `first_point`.
  LOBATTO_INLINE PointLine(const ElementArguments<Number> &arguments, const Index element,
                           const int a, const int b, const AnyFrame &frame,
                           const int first_point = 0)
      : arguments(arguments), work(arguments.work), element(element), frame(frame),
        first_point(first_point), line(a + q * b),
        line_weight((dim > 1 ? arguments.weights[a] : 1) * (dim > 2 ? arguments.weights[b] : 1))
  {
  }

  /// Turns values and reference gradients at point k into what is tested against them.
  LOBATTO_INLINE void apply(const int k, Channels &channels)
  {
    if constexpr (Form::diffusion) {
      enter_point(k);
      const Number weight = line_weight * arguments.weights[k];
      frame.diffuse(channels[0] + 1, weight * coefficient(work.near_inputs[0], k));
      if constexpr (Function::tests_value)
        channels[0][0] *= weight * coefficient(work.near_inputs[1], k) * frame.determinant();
    } else {
      evaluate(k, channels);
      constexpr bool reads_field = Function::reads_value || Function::reads_gradient;
      const Number weight = reads_field || work.weighted ? line_weight * arguments.weights[k]
                                                         : 1 / frame.determinant();
      LOBATTO_UNROLL
      for (int c = 0; c < n_components; ++c) {
        if constexpr (Function::tests_value)
          channels[c][0] *= weight * frame.determinant();
        if constexpr (Function::tests_gradient)
          frame.to_reference(channels[c] + 1, weight);
      }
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

  /// One of those two at all points.
  template <bool to_store>
  LOBATTO_INLINE void transform(Lines &lines)
  {
    LOBATTO_UNROLL
    for (int k = 0; k < q; ++k) {
      Channels channels;
      LOBATTO_UNROLL
      for (int i = 0; i < n_components * (1 + dim); ++i)
        channels[i / (1 + dim)][i % (1 + dim)] = lines[i / (1 + dim)][i % (1 + dim)][k];
      if constexpr (to_store)
        weigh(k, channels);
      else
        apply(k, channels);
      LOBATTO_UNROLL
      for (int i = 0; i < n_components * (1 + dim); ++i)
        lines[i / (1 + dim)][i % (1 + dim)][k] = channels[i / (1 + dim)][i % (1 + dim)];
    }
  }

  LOBATTO_INLINE void store(const Lines &lines) const
  {
    constexpr int first = Function::tests_value ? 0 : 1;
    constexpr int n_tested = (Function::tests_gradient ? 1 + dim : 1) - first;
    Number *output =
        work.point_output + component_of(work) * (n_components * n_tested) * work.point_stride;
    LOBATTO_UNROLL
    for (int entry = 0; entry < n_components * n_tested; ++entry, output += work.point_stride) {
      LOBATTO_UNROLL
      for (int k = 0; k < q; ++k)
        output[position(k)] = lines[entry / n_tested][first + entry % n_tested][k];
    }
  }

private:
  LOBATTO_INLINE void enter_point(const int k)
  {
    frame.enter_point(arguments.points[first_point + k], k * n_lines + line);
  }

  LOBATTO_INLINE Size position(const int k) const
  {
    return Size(element) * (n_lines * q) + line + k * n_lines;
  }

  /// Only the last load depends on k, so the compiler does the rest once for the line.
  LOBATTO_INLINE Number coefficient(const CoefficientView<Number> &view, const int k) const
  {
    if constexpr (!Form::by_point)
      return view.data != nullptr ? view.data[element] : view.constant;
    const Size first =
        component_of(work) * view.component_stride + (view.per_point ? position(0) : element);
    const Number at_first =
        view.per_point || view.data != nullptr ? view.data[first] : view.constant;
    return k > 0 && view.per_point ? view.data[first + k * n_lines] : at_first;
  }

  LOBATTO_INLINE void evaluate(const int k, Channels &channels)
  {
    enter_point(k);
    Point<Function, dim, Number> point{};
    point.read([&](const int i) { return coefficient(Form::input(work, i, n_lines * q), k); },
               work.time);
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
  AnyFrame frame;
  int first_point, line;
  Number line_weight;
};

template <typename Function, typename Form, int dim, int q, typename Number, typename AnyFrame>
LOBATTO_INLINE auto point_line(const ElementArguments<Number> &arguments, const Index element,
                               const int a, const int b, const AnyFrame &frame,
                               const int first_point = 0)
{
  return PointLine<Function, dim, Number, q, Form, AnyFrame>(arguments, element, a, b, frame,
                                                             first_point);
}

/// For an element of `n_points`.
template <typename Function, typename Form, int n_points, typename Layout, typename Number>
LOBATTO_INLINE void prefetch_coefficients(const Layout &thread, const ElementWork<Number> &work)
{
  constexpr int n_inputs = Point<Function, Layout::dim, Number>::n_inputs;
  for (int i = 0; Form::by_point && i < n_inputs && i < n_near_inputs; ++i)
    if (const CoefficientView<Number> view = Form::input(work, i, n_points); view.per_point)
      prefetch(view.data + component_of(work) * view.component_stride +
                   Size(thread.element) * n_points,
               n_points, thread.a + Layout::side * thread.b, Layout::per_element);
}
} // namespace lobatto::internal
