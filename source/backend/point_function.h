#pragma once

#include "backend/portable/point_views.h"

namespace lobatto::internal
{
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
  /// A view has no loops of its own.
  ViewShape view = {};
  const PointFunction *inner = nullptr;

  LOBATTO_INLINE const PointTraits &traits(const int dim) const { return cpu.traits[dim - 1]; }
};

/// What the CMake function `lobatto_add_physics` makes of a header. The result lasts.
const PointFunction &register_point_function(const char *name, const char *file, const char *text,
                                             const CompiledVariants &variants);

/// A view of a linear function, on elements of this dimension. The result lasts.
const PointFunction &view_of(const PointFunction &function, int dim, ViewShape view);

template <template <int, typename> class Function>
const PointFunction &point_function();
} // namespace lobatto::internal
