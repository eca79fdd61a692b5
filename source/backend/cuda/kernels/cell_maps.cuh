#pragma once

// The frames of an element's cells, for a line of points along x.

#include "backend/cuda/kernels/diffusion_frames.cuh"
#include "backend/cuda/kernels/lines.cuh"

namespace lobatto::internal
{
template <typename Number>
struct alignas(2 * sizeof(Number)) ValueAndSlope
{
  Number value, slope;
};

/// Horner's rule, for the coefficients `coefficient(k)`.
template <int degree, typename Number, typename Coefficient>
LOBATTO_INLINE ValueAndSlope<Number> evaluate_polynomial(const Number t,
                                                         const Coefficient &coefficient)
{
  ValueAndSlope<Number> result{coefficient(degree), 0};
  LOBATTO_UNROLL
  for (int k = degree - 1; k >= 0; --k) {
    result.slope = k == degree - 1 ? result.value : result.slope * t + result.value;
    result.value = result.value * t + coefficient(k);
  }
  return result;
}

/// Recomputes J from a polynomial map that has been evaluated along z.
template <int degree, typename Number>
class PolynomialFrame : public Frame<Geometry::curved, 3, Number>
{
  static constexpr int n = degree + 1;

public:
  /// `plane` is [power of y][power of x][coordinate].
  LOBATTO_INLINE PolynomialFrame(const ValueAndSlope<Number> *plane, const Number y)
      : Frame<Geometry::curved, 3, Number>(nullptr, 0)
  {
    const Number t = y - Number(0.5);
    LOBATTO_UNROLL
    for (int i = 0; i < 3 * n; ++i) {
      ValueAndSlope<Number> terms[n];
      LOBATTO_UNROLL
      for (int j = 0; j < n; ++j)
        terms[j] = plane[j * 3 * n + i];
      const auto of_value = evaluate_polynomial<degree>(t, [&](int j) { return terms[j].value; });
      along[0][i] = (i / 3) * of_value.value;
      along[1][i] = of_value.slope;
      along[2][i] = evaluate_polynomial<degree>(t, [&](int j) { return terms[j].slope; }).value;
    }
  }

  LOBATTO_INLINE void enter_point(const Number x, int /*stored_point*/)
  {
    const Number t = x - Number(0.5);
    Number columns[3][3];
    LOBATTO_UNROLL
    for (int e = 0; e < 3; ++e) {
      columns[0][e] =
          evaluate_polynomial<degree - 1>(t, [&](int i) { return along[0][3 * i + 3 + e]; }).value;
      LOBATTO_UNROLL
      for (int d = 1; d < 3; ++d)
        columns[d][e] =
            evaluate_polynomial<degree>(t, [&](int i) { return along[d][3 * i + e]; }).value;
    }
    this->invert(columns);
  }

private:
  /// The columns of J along the line, [power of x][coordinate]. The first is one power lower.
  Number along[3][3 * n];
};

/// What a kernel is told of the data at its points. With `diffusion` the physics is scalar
/// diffusion, and the frames offer no more than that needs. Without `by_point`, coefficients are
/// constant on each cell. The two sets of bits are those of `ElementSpec`.
template <Geometry kind_, int degree_, bool diffusion_, bool by_point_, int constant_inputs,
          int point_inputs>
struct PointForm
{
  static constexpr Geometry kind = kind_;
  static constexpr int degree = degree_;
  static constexpr bool diffusion = diffusion_, by_point = by_point_;
  static constexpr bool is_streamed = kind == Geometry::curved || kind == Geometry::metric;

  /// With what is known of it as constants, which saves a kernel's tests and registers.
  template <typename Number>
  static LOBATTO_INLINE CoefficientView<Number> input(const ElementWork<Number> &work, const int i,
                                                      const Size n_points)
  {
    CoefficientView<Number> view = work.input(i, n_points);
    if (i < n_near_inputs && (constant_inputs >> i & 1) != 0)
      view = {nullptr, view.constant, false, 0};
    if (i < n_near_inputs && (point_inputs >> i & 1) != 0)
      view = {view.data, 0, true, 0};
    return view;
  }
};

/// For an element of `n_cells` that have their own geometry.
template <typename Form, typename Layout, typename Number, int q, int n_cells>
class CellMaps
{
  static constexpr int dim = Layout::dim;
  static_assert(Form::kind != Geometry::polynomial || n_cells == 1);

public:
  /// The planes of polynomial maps follow `storage` numbers of shared memory.
  LOBATTO_INLINE CellMaps(const Layout &thread, const ElementArguments<Number> &arguments,
                          const int storage = 0)
      : arguments(arguments), number(thread.a + Layout::side * thread.b),
        data(arguments.work.geometry +
             Size(thread.element) * n_cells * arguments.work.geometry_size),
        planes(dynamic_shared_memory<ValueAndSlope<Number>>() + (storage + 1) / 2 +
               thread.slot * q * plane_size(Form::degree))
  {
  }

  /// A matrix at each point saturates memory, and would leave the cache again before its use.
  LOBATTO_INLINE void prefetch_data(const int n_numbers) const
  {
    if constexpr (!Form::is_streamed)
      prefetch(data, n_numbers, number, Layout::per_element);
  }

  /// Evaluates polynomial maps along z. A barrier must follow before `frame`.
  LOBATTO_INLINE void prepare() const
  {
    if constexpr (Form::kind == Geometry::polynomial) {
      constexpr int n = Form::degree + 1, n_terms = 3 * n * n;
      LOBATTO_UNROLL
      for (int first = 0; first < n_terms; first += Layout::per_element)
        if (const int term = first + number; term < n_terms) {
          Number terms[n];
          LOBATTO_UNROLL
          for (int k = 0; k < n; ++k)
            terms[k] = data[k * n_terms + term];
          LOBATTO_UNROLL
          for (int z = 0; z < q; ++z)
            planes[z * plane_size(Form::degree) + term] = evaluate_polynomial<Form::degree>(
                arguments.points[z] - Number(0.5), [&](int k) { return terms[k]; });
        }
    }
  }

  /// For the line at these entries of `arguments.points`, which has `length` points.
  template <int length = q>
  LOBATTO_INLINE auto frame(const int cell, const int a, const int b) const
  {
    if constexpr (Form::kind == Geometry::polynomial)
      return PolynomialFrame<Form::degree, Number>(planes + b * plane_size(Form::degree),
                                                   arguments.points[a]);
    else if constexpr (Form::diffusion && length >= min_points_for_diffusion_frame)
      return on_line<DiffusionFrame<Form::kind, dim, Number>>(cell, a, b);
    else
      return on_line<Frame<Form::kind, dim, Number>>(cell, a, b);
  }

private:
  template <typename AnyFrame>
  LOBATTO_INLINE AnyFrame on_line(const int cell, const int a, const int b) const
  {
    AnyFrame result(data + cell * arguments.work.geometry_size, power(q, dim));
    result.enter_line(arguments.points[a], arguments.points[b]);
    return result;
  }

  const ElementArguments<Number> &arguments;
  int number;
  const Number *data;
  ValueAndSlope<Number> *planes;
};
} // namespace lobatto::internal
