#pragma once

#include "backend/point_function.h"
#include "mesh/device_shapes.h"
#include "mesh/element_order.h"

#include <map>
#include <mutex>
#include <tuple>

namespace lobatto::internal
{
/// What a kernel reads of an element's shape.
struct GeometryForm
{
  /// The least that a point function needs of cells of this class, if its result is `integrated`
  /// or else stored at the points. `may_recompute` is what `recomputes_jacobians` says.
  GeometryForm(Geometry shape, const PointTraits &traits, bool integrated, bool may_recompute);

  Geometry kind;
  /// For `Geometry::metric`.
  bool with_determinant = false;
};

template <typename Number>
struct BatchGeometry
{
  Geometry kind;
  /// Numbers for each element.
  Index size;
  Buffer<Number> data;
  /// For `Geometry::polynomial`.
  int degree = 0;
};

/// Elements in their order on the device, and their geometry there. Each batch's is built once for
/// each rule, form and precision, and kept.
class DeviceGeometry
{
public:
  /// `shapes` must outlive the object. It is null for faces, whose size is part of their
  /// coefficient.
  DeviceGeometry(ElementOrder order, const DeviceShapes *shapes)
      : order(std::move(order)), shapes(shapes)
  {
  }

  /// For each batch, the `GeometryForm` of these arguments.
  template <typename Number>
  std::vector<const BatchGeometry<Number> *> of_batches(const Rule &rule, const PointTraits &traits,
                                                        bool integrated) const;

  const ElementOrder order;

private:
  /// Batch, points and form. Straight cells and polynomials need no points.
  using Key = std::tuple<Size, std::vector<double>, Geometry, bool>;

  const DeviceShapes *shapes;
  mutable std::mutex mutex;
  mutable std::tuple<std::map<Key, BatchGeometry<float>>, std::map<Key, BatchGeometry<double>>>
      built;
};
} // namespace lobatto::internal
