#pragma once

// Point functions that Lobatto makes of a user's. Each has a member template `At`, which kernels
// run like any other. Its coefficients hold the inputs of the user's function.

#include "backend/portable/dual.h"
#include "backend/portable/point.h"

namespace lobatto::internal
{
template <typename Function>
struct SameTraits
{
  static constexpr int n_components = Function::n_components;
  static constexpr bool reads_value = Function::reads_value, tests_value = Function::tests_value;
  static constexpr bool reads_gradient = Function::reads_gradient;
  static constexpr bool tests_gradient = Function::tests_gradient;
  static constexpr bool linear = Function::linear, symmetric = Function::symmetric;
  static constexpr bool reads_time = declared::reads_time<Function>;
};

/// The derivative at a field, whose values and then gradients follow the inputs, if they are read.
template <template <int, typename> class Physics>
struct Derivative
{
  template <int dim, typename Number>
  struct At : SameTraits<Physics<dim, Dual<Number>>>
  {
    using Function = Physics<dim, Dual<Number>>;
    using Inner = Point<Function, dim, Dual<Number>>;

    static constexpr int first_gradient =
        Inner::n_inputs + (Function::reads_value ? Function::n_components : 0);
    static constexpr int n_coefficients =
        first_gradient + (Function::reads_gradient ? Function::n_components * dim : 0);
    static constexpr bool linear = true;
    static constexpr bool symmetric_if_tensor_is = declared::symmetric_if_tensor_is<Function>;
    static constexpr bool rigid_body_modes = declared::rigid_body_modes<Function>;
    static constexpr bool saddle_point = declared::saddle_point<Function>;
    static constexpr unsigned int skipped_values = declared::skipped_values<Function>;
    static constexpr unsigned int skipped_gradients = declared::skipped_gradients<Function>;

    template <typename Outer>
    static LOBATTO_INLINE void evaluate(Outer &point)
    {
      Inner inner{};
      inner.read([&](const int k) { return point.coefficient[k]; }, point.time_if_read());
      LOBATTO_UNROLL
      for (int c = 0; c < Function::n_components; ++c) {
        if constexpr (Function::reads_value)
          inner.value[c] = {point.coefficient[Inner::n_inputs + c], point.value[c]};
        for (int d = 0; Function::reads_gradient && d < dim; ++d)
          inner.gradient[c][d] = {point.coefficient[first_gradient + c * dim + d],
                                  point.gradient[c][d]};
      }
      Function::evaluate(inner);
      LOBATTO_UNROLL
      for (int c = 0; c < Function::n_components; ++c) {
        point.test_value[c] = inner.test_value[c].slope;
        for (int d = 0; d < dim; ++d)
          point.test_gradient[c][d] = inner.test_gradient[c][d].slope;
      }
    }
  };
};

/// Gives one entry of the new state for each component, as its value. The last coefficient is the
/// number of the first.
template <template <int, typename> class Physics>
struct NewState
{
  template <int dim, typename Number>
  struct At : SameTraits<Physics<dim, Number>>
  {
    using Function = Physics<dim, Number>;
    using Inner = Point<Function, dim, Number>;

    static constexpr int n_coefficients = Inner::n_inputs + 1;
    static constexpr bool tests_value = true, tests_gradient = false;

    template <typename Outer>
    static LOBATTO_INLINE void evaluate(Outer &point)
    {
      constexpr int n_components = Function::n_components;
      Inner inner{};
      inner.read([&](const int k) { return point.coefficient[k]; }, point.time_if_read());
      LOBATTO_UNROLL
      for (int c = 0; c < n_components; ++c) {
        inner.value[c] = point.value[c];
        for (int d = 0; d < dim; ++d)
          inner.gradient[c][d] = point.gradient[c][d];
      }
      Function::evaluate(inner);
      LOBATTO_UNROLL
      for (int k = 0; k < Function::n_states; ++k)
        point.test_value[k % n_components] =
            select(point.coefficient[Inner::n_inputs] == k - k % n_components, inner.new_state[k],
                   point.test_value[k % n_components]);
    }
  };
};

/// A function in `dim` dimensions, on the reference face. Before its inputs come the face's density
/// and, if it has to do with gradients, those of the face's own coordinates along the face.
template <template <int, typename> class Physics, int dim>
struct OnFace
{
  template <int element_dim, typename Number>
  struct At : SameTraits<Physics<dim, Number>>
  {
    using Function = Physics<dim, Number>;
    using Inner = Point<Function, dim, Number>;

    // The ends of a line have no direction along them.
    static constexpr bool reads_gradient = Function::reads_gradient && dim > 1;
    static constexpr bool tests_gradient = Function::tests_gradient && dim > 1;
    static constexpr bool tests_value = !tests_gradient || Function::tests_value;
    static constexpr int n_tangents = reads_gradient || tests_gradient ? dim - 1 : 0;
    static constexpr int first_input = 1 + n_tangents * dim;
    static constexpr int n_coefficients = first_input + Inner::n_inputs;

    template <typename Outer>
    static LOBATTO_INLINE void evaluate(Outer &point)
    {
      const auto slope = [&](const int t, const int d) {
        return point.coefficient[1 + t * dim + d];
      };
      Inner inner{};
      inner.read([&](const int k) { return point.coefficient[first_input + k]; },
                 point.time_if_read());
      LOBATTO_UNROLL
      for (int c = 0; c < Function::n_components; ++c) {
        inner.value[c] = point.value[c];
        for (int t = 0; t < n_tangents; ++t)
          for (int d = 0; d < dim; ++d)
            inner.gradient[c][d] += point.gradient[c][t] * slope(t, d);
      }
      Function::evaluate(inner);
      const Number density = point.coefficient[0];
      LOBATTO_UNROLL
      for (int c = 0; c < Function::n_components; ++c) {
        point.test_value[c] = density * inner.test_value[c];
        for (int t = 0; t < n_tangents; ++t)
          for (int d = 0; d < dim; ++d)
            point.test_gradient[c][t] += density * inner.test_gradient[c][d] * slope(t, d);
      }
    }
  };
};
} // namespace lobatto::internal
