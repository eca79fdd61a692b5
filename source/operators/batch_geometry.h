#pragma once

#include "setup/cell_shapes.h"
#include "setup/element_set.h"

namespace lobatto::internal
{
/// The geometry of a batch on the device, in the form that its kernel reads.
template <typename Number>
struct BatchGeometry
{
  /// `shapes` is null for faces, whose size is part of their coefficient. `isotropic` is as in
  /// `ElementSpec`, for a result that is integrated.
  BatchGeometry(const ElementSet &elements, const Batch &batch, const CellShapes *shapes,
                const PointTraits &traits, bool isotropic);

  Geometry kind;
  /// Numbers for each element.
  Index size = 0;
  Buffer<Number> data;
};
} // namespace lobatto::internal
