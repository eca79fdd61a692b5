#pragma once

#include "backend/elementwise/shape_entries.h"
#include "backend/mirrors.h"
#include "mesh/cell_shapes.h"

#include <memory>
#include <mutex>

namespace lobatto::internal
{
/// The records of `CellShapes` where kernels can read them. Support points stay there, since each
/// rule and form needs them again and they are few beside the result. Other records leave after
/// use.
class DeviceShapes
{
public:
  /// `shapes` must outlive the object.
  DeviceShapes(Backend &backend, const CellShapes &shapes) : backend(backend), shapes(shapes) {}

  /// Of curved cells' support points along an axis, or empty.
  const std::vector<double> &nodes() const { return shapes.nodes; }

  /// Calls `work` with a view for the points of `rule`.
  void use(const Rule &rule, const std::function<void(const ShapesView &)> &work) const;

  /// Throws unless det J is positive at these points of all curved cells.
  void require_positive_curved_cells(const Rule &rule) const;

private:
  struct Records
  {
    OnDevice<const Geometry> kinds;
    OnDevice<const Size> starts;
    OnDevice<const double> numbers;
  };

  Backend &backend;
  const CellShapes &shapes;
  mutable std::mutex mutex;
  mutable std::shared_ptr<const Records> kept;
};
} // namespace lobatto::internal
