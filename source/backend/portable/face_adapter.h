#pragma once

#include "backend/portable/point_adapters.h"
#include "backend/portable/point_traits.h"

namespace lobatto::internal
{
/// Where the inputs of `AcrossFace` start. What each side has comes for the inside first.
struct FaceInputs
{
  constexpr FaceInputs(const PointTraits &traits, const int dim)
      : n_kinds(traits.reads_gradient || traits.tests_gradient ? 2 : 1),
        inverse_widths(normal + dim), slopes(inverse_widths + 2),
        is_boundary(slopes + (n_kinds - 1) * 2 * dim * dim), coefficients(is_boundary + 1),
        position(coefficients + 2 * traits.n_coefficients),
        given(position + (traits.reads_position ? dim : 0)), end(given + traits.n_components)
  {
  }

  static constexpr int density = 0, normal = 1;

  /// Of the traces.
  int n_kinds;
  int inverse_widths;
  /// [side][the face's axes, then the one across it][coordinate]: the gradients of those.
  int slopes;
  /// 0 or 1
  int is_boundary;
  int coefficients, position;
  /// Added to the outside's values.
  int given;
  int end;
};

/// A function of both sides in `dim` dimensions, on the reference face. Its components are the
/// traces of the function's. On the boundary the outside has the gradients of the inside.
template <template <int, typename> class Physics, int dim>
struct AcrossFace
{
  template <int element_dim, typename Number>
  struct At : SameTraits<Physics<dim, Number>>
  {
    using Function = Physics<dim, Number>;

    static constexpr FaceInputs inputs() { return {traits_of<Function, dim>(), dim}; }

    static constexpr int n_kinds = inputs().n_kinds, n_coefficients = inputs().end;
    static constexpr int n_components = 2 * n_kinds * Function::n_components;
    static constexpr bool reads_value = true, tests_value = true;
    static constexpr bool reads_gradient = Function::reads_gradient && dim > 1;
    static constexpr bool tests_gradient = Function::tests_gradient && dim > 1;
    static constexpr unsigned int skipped_gradients = n_kinds == 2 ? 0xccccccccU : 0;

    template <typename Outer>
    static LOBATTO_INLINE void evaluate(Outer &point)
    {
      constexpr FaceInputs at = inputs();
      const Number *input = point.coefficient;
      Point<Function, dim, Number> inner{};
      // Its position follows its coefficients.
      inner.read(
          [&](const int k) {
            return input[k < Function::n_coefficients ? at.coefficients + k
                                                      : at.position + k - Function::n_coefficients];
          },
          point.time_if_read());
      LOBATTO_UNROLL
      for (int k = 0; k < Function::n_coefficients; ++k)
        inner.outside.coefficient[k] = input[at.coefficients + Function::n_coefficients + k];
      for (int d = 0; d < dim; ++d)
        inner.normal[d] = input[FaceInputs::normal + d];
      inner.inverse_width = input[at.inverse_widths];
      inner.outside.inverse_width = input[at.inverse_widths + 1];
      read_side<0>(point, inner);
      read_side<1>(point, inner.outside);
      LOBATTO_UNROLL
      for (int c = 0; c < Function::n_components; ++c) {
        inner.outside.value[c] += input[at.given + c];
        for (int d = 0; Function::reads_gradient && d < dim; ++d)
          inner.outside.gradient[c][d] += input[at.is_boundary] * inner.gradient[c][d];
      }
      Function::evaluate(inner);
      LOBATTO_UNROLL
      for (int c = 0; c < Function::n_components; ++c)
        for (int d = 0; Function::tests_gradient && d < dim; ++d)
          inner.test_gradient[c][d] += input[at.is_boundary] * inner.outside.test_gradient[c][d];
      test_side<0>(inner, point);
      test_side<1>(inner.outside, point);
    }

    template <int side, typename Outer>
    static LOBATTO_INLINE void read_side(const Outer &point, PointSide<Function, dim, Number> &own)
    {
      constexpr int slopes = inputs().slopes + side * dim * dim;
      LOBATTO_UNROLL
      for (int c = 0; c < Function::n_components; ++c) {
        const int trace = 2 * n_kinds * c + side;
        own.value[c] = point.value[trace];
        if constexpr (Function::reads_gradient)
          for (int t = 0; t < dim; ++t)
            for (int d = 0; d < dim; ++d)
              own.gradient[c][d] +=
                  point.coefficient[slopes + t * dim + d] *
                  (t < dim - 1 ? point.gradient[trace][t] : point.value[trace + 2]);
      }
    }

    template <int side, typename Outer>
    static LOBATTO_INLINE void test_side(const PointSide<Function, dim, Number> &own, Outer &point)
    {
      constexpr int slopes = inputs().slopes + side * dim * dim;
      const Number density = point.coefficient[FaceInputs::density];
      LOBATTO_UNROLL
      for (int c = 0; c < Function::n_components; ++c) {
        const int trace = 2 * n_kinds * c + side;
        point.test_value[trace] = density * own.test_value[c];
        if constexpr (Function::tests_gradient)
          for (int t = 0; t < dim; ++t)
            for (int d = 0; d < dim; ++d)
              (t < dim - 1 ? point.test_gradient[trace][t] : point.test_value[trace + 2]) +=
                  density * own.test_gradient[c][d] * point.coefficient[slopes + t * dim + d];
      }
    }
  };
};
} // namespace lobatto::internal
