#pragma once

// The one part of the CPU's element kernel that is compiled for each point function.

#include "backend/cpu/simd.h"
#include "backend/point_function.h"
#include "backend/portable/face_adapter.h"

namespace lobatto::internal::LOBATTO_ISA
{
template <template <int, typename> class Physics, int dim, typename Number>
[[gnu::flatten]] void point_loop(const PointBlock &block)
{
  using Function = Physics<dim, Pack<Number>>;
  constexpr PointTraits traits = traits_of<Function, dim>();
  const Size n_points = block.n_points;
  for (Size q = 0; q < n_points; ++q) {
    Pack<Number> *channels = static_cast<Pack<Number> *>(block.channels) + q;
    Point<Function, dim, Pack<Number>> point{};
    point.read(
        [&](const int k) {
          return static_cast<const Pack<Number> *>(
              block.coefficients[k])[q * block.coefficient_strides[k]];
        },
        block.time);
    for (Size c = 0; c < Function::n_components; ++c) {
      if (Function::reads_value)
        point.value[c] = channels[c * (1 + dim) * n_points];
      for (int d = 0; traits.reads(int(c), 1) && d < dim; ++d)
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

/// Without loops, it only tells its traits.
template <template <int, typename> class Physics, int dim, bool with_loops>
void compile_into(CompiledPointFunction &result)
{
  constexpr PointTraits traits = traits_of<Physics<dim, Pack<double>>, dim>();
  result.traits[dim - 1] = traits;
  if constexpr (with_loops) {
    result.float_loops[dim - 1] = point_loop<Physics, dim, float>;
    result.double_loops[dim - 1] = point_loop<Physics, dim, double>;
  }
}

constexpr bool has_derivative(const PointTraits &traits, const int dim, const int more_inputs)
{
  return !traits.linear && (traits.reads_value || traits.reads_gradient) &&
         traits.n_inputs + traits.n_components * (1 + dim) + more_inputs <= max_inputs;
}

template <template <int, typename> class Physics, int dim>
void compile_across_faces(CompiledVariants &variants)
{
  using Adapter = AcrossFace<Physics, dim>;
  constexpr int face_dim = larger(1, dim - 1);
  constexpr PointTraits traits =
      traits_of<typename Adapter::template At<face_dim, Pack<double>>, face_dim>();
  static_assert(traits.n_inputs <= max_inputs,
                "This point function on faces has too many coefficients.");
  compile_into<Physics, dim, false>(variants.plain);
  compile_into<Adapter::template At, face_dim, true>(variants.on_face[dim - 1]);
  if constexpr (has_derivative(traits, face_dim, 0)) {
    compile_into<Derivative<Physics>::template At, dim, false>(variants.derivative);
    compile_into<Derivative<Adapter::template At>::template At, face_dim, true>(
        variants.derivative_on_face[dim - 1]);
  }
}

template <template <int, typename> class Physics, int dim>
void compile_one_sided(CompiledVariants &variants)
{
  constexpr PointTraits traits = traits_of<Physics<dim, Pack<double>>, dim>();
  constexpr int face_dim = larger(1, dim - 1), most_for_faces = 7;
  compile_into<Physics, dim, !traits.on_boundary>(variants.plain);
  if constexpr (traits.on_boundary)
    compile_into<OnFace<Physics, dim>::template At, face_dim, true>(variants.on_face[dim - 1]);
  if constexpr (traits.n_states > 0)
    compile_into<NewState<Physics>::template At, dim, true>(variants.new_state);
  if constexpr (has_derivative(traits, dim, most_for_faces)) {
    compile_into<Derivative<Physics>::template At, dim, !traits.on_boundary>(variants.derivative);
    if constexpr (traits.on_boundary)
      compile_into<OnFace<Derivative<Physics>::template At, dim>::template At, face_dim, true>(
          variants.derivative_on_face[dim - 1]);
  }
}

template <template <int, typename> class Physics, int dim>
void compile_dimension(CompiledVariants &variants)
{
  constexpr PointTraits traits = traits_of<Physics<dim, Pack<double>>, dim>();
  static_assert(traits.tests_value || traits.tests_gradient,
                "A point function must test values or gradients.");
  static_assert(traits.n_coefficients + traits.n_states <= max_coefficients,
                "A point function has at most 128 coefficients and states together.");
  static_assert(!(traits.on_boundary || traits.on_faces) || traits.n_states == 0,
                "A point function on the boundary or on faces can have no state.");
  static_assert(!(traits.on_boundary && traits.on_faces),
                "A point function declares on_boundary or on_faces, not both.");
  if constexpr (traits.on_faces)
    compile_across_faces<Physics, dim>(variants);
  else
    compile_one_sided<Physics, dim>(variants);
}

template <template <int, typename> class Physics, int... dimensions>
CompiledVariants compile_point_function()
{
  CompiledVariants variants{};
  (compile_dimension<Physics, dimensions>(variants), ...);
  return variants;
}
} // namespace lobatto::internal::LOBATTO_ISA
