#pragma once

// The one part of the CPU's element kernel that is compiled for each point function.

#include "backend/cpu/simd.h"
#include "backend/point_function.h"
#include "backend/portable/point.h"

namespace lobatto::internal::LOBATTO_ISA
{
template <template <int, typename> class Physics, int dim, typename Number>
[[gnu::flatten]] void point_loop(const PointBlock &block)
{
  using Function = Physics<dim, Pack<Number>>;
  const Size n_points = block.n_points;
  for (Size q = 0; q < n_points; ++q) {
    Pack<Number> *channels = static_cast<Pack<Number> *>(block.channels) + q;
    Point<Function, dim, Pack<Number>> point{};
    for (int k = 0; k < Function::n_coefficients; ++k)
      point.coefficient[k] = static_cast<const Pack<Number> *>(
          block.coefficients[k])[q * block.coefficient_strides[k]];
    for (Size c = 0; c < Function::n_components; ++c) {
      if (Function::reads_value)
        point.value[c] = channels[c * (1 + dim) * n_points];
      for (int d = 0; Function::reads_gradient && d < dim; ++d)
        point.gradient[c][d] = channels[(c * (1 + dim) + 1 + d) * n_points];
    }
    Function::evaluate(point);
    for (Size c = 0; c < Function::n_components; ++c) {
      if (Function::tests_value)
        channels[c * (1 + dim) * n_points] = point.test_value[c];
      for (int d = 0; Function::tests_gradient && d < dim; ++d)
        channels[(c * (1 + dim) + 1 + d) * n_points] = point.test_gradient[c][d];
    }
  }
}

// The traits that a point function need not declare.
#define LOBATTO_OPTIONAL_TRAIT(trait)                                                              \
  template <typename Function, typename = void>                                                    \
  constexpr bool trait = false;                                                                    \
  template <typename Function>                                                                     \
  constexpr bool trait<Function, decltype(void(Function::trait))> = Function::trait;
// NOLINTBEGIN(bugprone-macro-parentheses, misc-definitions-in-headers)
LOBATTO_OPTIONAL_TRAIT(scalar_diffusion_reaction)
LOBATTO_OPTIONAL_TRAIT(symmetric_if_tensor_is)
LOBATTO_OPTIONAL_TRAIT(rigid_body_modes)
// NOLINTEND(bugprone-macro-parentheses, misc-definitions-in-headers)
#undef LOBATTO_OPTIONAL_TRAIT

template <typename Function>
PointTraits traits_of()
{
  static_assert(Function::tests_value || Function::tests_gradient,
                "A point function must test values or gradients.");
  return {Function::n_components,
          Function::n_coefficients,
          Function::reads_value,
          Function::reads_gradient,
          Function::tests_value,
          Function::tests_gradient,
          Function::linear,
          Function::symmetric,
          scalar_diffusion_reaction<Function>,
          symmetric_if_tensor_is<Function>,
          rigid_body_modes<Function>};
}

template <template <int, typename> class Physics>
CompiledPointFunction compile_point_function()
{
  return {
      {traits_of<Physics<1, Pack<double>>>(), traits_of<Physics<2, Pack<double>>>(),
       traits_of<Physics<3, Pack<double>>>()},
      {point_loop<Physics, 1, float>, point_loop<Physics, 2, float>, point_loop<Physics, 3, float>},
      {point_loop<Physics, 1, double>, point_loop<Physics, 2, double>,
       point_loop<Physics, 3, double>}};
}
} // namespace lobatto::internal::LOBATTO_ISA
