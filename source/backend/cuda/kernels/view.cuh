#pragma once

#include "backend/cuda/kernels/scalar_functions.cuh"
#include "backend/portable/point_views.h"

namespace lobatto::internal
{
/// A view as a point function. Its arrays are indexed by constants, and so stay in registers.
template <template <int, typename> class Physics, int kind, int first, int count>
struct View
{
  template <int dim, typename Number>
  struct At
  {
    using Function = Physics<dim, Number>;

    static constexpr ViewShape shape() { return {ViewKind(kind), first, count}; }
    static constexpr PointTraits own()
    {
      return traits_of_view(traits_of<Function, dim>(), shape(), dim);
    }

    static constexpr int n_components = own().n_components, n_coefficients = own().n_coefficients;
    static constexpr bool reads_value = own().reads_value, reads_gradient = own().reads_gradient;
    static constexpr bool tests_value = own().tests_value, tests_gradient = own().tests_gradient;
    static constexpr bool linear = own().linear, symmetric = own().symmetric;
    static constexpr bool reads_time = own().reads_time, saddle_point = own().saddle_point;
    static constexpr unsigned int skipped_values = own().skipped_values;
    static constexpr unsigned int skipped_gradients = own().skipped_gradients;

    template <typename Outer>
    static LOBATTO_INLINE void evaluate(Outer &point)
    {
      constexpr int n_channels = Function::n_components * (1 + dim);
      Number arrays[3][n_channels] = {};
      const PointChannels<dim, Number> channels{arrays[0], 1}, probe{arrays[1], 1};
      const auto run_inner = [&] {
        Point<Function, dim, Number> inner{};
        inner.read([&](const int k) { return point.coefficient[k]; }, point.time_if_read());
        copy<Function::n_components, false>(probe, inner.value, inner.gradient);
        Function::evaluate(inner);
        copy<Function::n_components, true>(probe, inner.test_value, inner.test_gradient);
      };
      const auto input = [&](const int k, int /*point*/) { return point.coefficient[k]; };
      constexpr PointTraits of_inner = traits_of<Function, dim>();
      copy<n_components, true>(channels, point.value, point.gradient);
      ViewAtPoints<dim, Number, decltype(run_inner), decltype(input)>{
          of_inner, channels, probe, {arrays[2], 1}, run_inner, input}
          .template apply<ViewKind(kind)>(first, count);
      copy<n_components, false>(channels, point.test_value, point.test_gradient);
    }

    template <int n, bool to_channels>
    static LOBATTO_INLINE void copy(const PointChannels<dim, Number> &channels, Number *values,
                                    Number (*gradients)[dim])
    {
      LOBATTO_UNROLL
      for (int i = 0; i < n * (1 + dim); ++i) {
        const int c = i / (1 + dim), k = i % (1 + dim);
        Number &member = k == 0 ? values[c] : gradients[c][k - 1];
        if constexpr (to_channels)
          channels(c, k, 0) = member;
        else
          member = channels(c, k, 0);
      }
    }
  };
};
} // namespace lobatto::internal
