#pragma once

#include "backend/portable/basics.h"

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
  /// Rotations cost it no energy, besides translations.
  bool rigid_body_modes;
  bool reads_position, reads_time, on_boundary;
  int n_states;
};

/// The points of as many elements as the CPU has lanes. Pointers are to packs of lanes.
struct PointBlock
{
  int n_points;
  /// [component][value, then gradient][point]. The results replace the inputs.
  void *channels;
  const void *const *coefficients;
  /// 0 for a coefficient that is the same at all points, else 1.
  const int *coefficient_strides;
  double time;
};

/// A point function, compiled for one instruction set. Arrays go by dim - 1.
struct CompiledPointFunction
{
  using Loop = void (*)(const PointBlock &);

  PointTraits traits[3];
  Loop float_loops[3];
  Loop double_loops[3];
};

/// A user's point function and what point_adapters.h makes of it, each where that has a meaning.
struct CompiledVariants
{
  CompiledPointFunction plain, derivative, new_state;
  /// By the cells' dim - 1.
  CompiledPointFunction on_face[3], derivative_on_face[3];
};

/// One of those, for both back ends.
struct PointFunction
{
  /// For messages.
  const char *name;
  /// The struct template, fully qualified.
  const char *kernel_text;
  /// The header's path and text, for the GPU.
  const char *file;
  const char *text;
  CompiledPointFunction cpu;

  const PointFunction *derivative = nullptr, *new_state = nullptr;
  /// By the cells' dim - 1.
  const PointFunction *on_face[3] = {};

  LOBATTO_INLINE const PointTraits &traits(const int dim) const { return cpu.traits[dim - 1]; }
};

/// What the CMake function `lobatto_add_physics` makes of a header. The result lasts.
const PointFunction &register_point_function(const char *name, const char *file, const char *text,
                                             const CompiledVariants &variants);

template <template <int, typename> class Function>
const PointFunction &point_function();
} // namespace lobatto::internal
