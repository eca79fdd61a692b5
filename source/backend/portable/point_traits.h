#pragma once

#include "backend/portable/point.h"

namespace lobatto::internal
{
/// The constants that a point function declares.
struct PointTraits
{
  /// 0 in a dimension that it was not compiled for.
  int n_components;
  int n_coefficients;
  /// See `Point`.
  int n_inputs;
  bool reads_value, reads_gradient, tests_value, tests_gradient;
  bool linear, symmetric;

  // These are zero unless they are declared.

  /// It is a ∇u·∇v + c u v or one of the two, with scalar coefficients in this order.
  bool scalar_diffusion_reaction;
  /// Its first dim² coefficients are a tensor, and it is symmetric only if that is.
  bool symmetric_if_tensor_is;
  /// Rotations of its first dim components cost it no energy, besides translations.
  bool rigid_body_modes;
  bool reads_position, reads_time, on_boundary, on_faces;
  int n_states;
  /// The first dim components are a velocity, and the next is its pressure.
  bool saddle_point;
  /// Bit c: it neither reads nor tests that of component c.
  unsigned int skipped_values, skipped_gradients;

  /// For k = 0 whether it reads the value of component c, and else a derivative.
  LOBATTO_INLINE constexpr bool reads(const int c, const int k) const
  {
    return (k == 0 ? reads_value : reads_gradient) && !skips(c, k);
  }

  LOBATTO_INLINE constexpr bool tests(const int c, const int k) const
  {
    return (k == 0 ? tests_value : tests_gradient) && !skips(c, k);
  }

  LOBATTO_INLINE constexpr bool skips(const int c, const int k) const
  {
    return c < 32 && ((k == 0 ? skipped_values : skipped_gradients) >> c & 1U) != 0;
  }

  /// What it reads and tests of `count` components. The other members are zero.
  LOBATTO_INLINE constexpr PointTraits of_components(const int first, const int count) const
  {
    PointTraits part{};
    part.n_components = count;
    for (int c = first; c < first + count; ++c) {
      part.reads_value = part.reads_value || reads(c, 0);
      part.reads_gradient = part.reads_gradient || reads(c, 1);
      part.tests_value = part.tests_value || tests(c, 0);
      part.tests_gradient = part.tests_gradient || tests(c, 1);
    }
    return part;
  }
};

template <typename Function, int dim>
LOBATTO_INLINE constexpr PointTraits traits_of()
{
  return {Function::n_components,
          Function::n_coefficients,
          Point<Function, dim, float>::n_inputs,
          Function::reads_value,
          Function::reads_gradient,
          Function::tests_value,
          Function::tests_gradient,
          Function::linear,
          Function::symmetric,
          declared::scalar_diffusion_reaction<Function>,
          declared::symmetric_if_tensor_is<Function>,
          declared::rigid_body_modes<Function>,
          declared::reads_position<Function>,
          declared::reads_time<Function>,
          declared::on_boundary<Function>,
          declared::on_faces<Function>,
          declared::n_states<Function>,
          declared::saddle_point<Function>,
          declared::skipped_values<Function>,
          declared::skipped_gradients<Function>};
}
} // namespace lobatto::internal
