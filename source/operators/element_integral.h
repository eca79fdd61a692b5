#pragma once

#include "operators/batch_geometry.h"
#include "operators/halo.h"
#include "operators/integrand.h"

#include <map>
#include <vector>

namespace lobatto::internal
{
/// A point function's coefficients on an `ElementSet`, as the kernels read them.
template <typename Number>
struct DeviceCoefficients
{
  DeviceCoefficients() = default;
  DeviceCoefficients(const ElementSet &elements,
                     const std::vector<CoefficientEntry<Number>> &entries);

  /// For scalar physics with `n_coefficients`: `array` has those, or those for each component.
  DeviceCoefficients(std::shared_ptr<const PointArray<Number>> array, Index n_coefficients);

  std::vector<CoefficientView<Number>> views;
  std::vector<Buffer<Number>> by_element;
  std::vector<std::shared_ptr<const PointArray<Number>>> by_point;
};

/// A point function on cells or faces, through the general kernel. Nothing here communicates.
template <typename Number>
class ElementIntegral
{
public:
  /// `elements` must outlive the object. `shapes` is null for faces.
  ElementIntegral(const ElementSet &elements, const CellShapes *shapes,
                  const PointFunction &function, bool to_points = false);

  /// The work for a range of a batch, but for its source and destination.
  ElementWork<Number> work(Size batch, ElementRange range) const;

  /// Compiles on first use.
  const Launcher<ElementWork, Number> &launcher(Size batch, ElementTask task);

  /// Runs the elements of `part`. `complete(work, place)` fills in the rest of the work whose first
  /// element is at `place`.
  template <typename Complete>
  void run(const ElementTask task, const Part part, const Complete &complete)
  {
    for (Size batch = 0; batch < elements.batches.size(); ++batch)
      run(batch, task, part, complete);
  }

  template <typename Complete>
  void run(const Size batch, const ElementTask task, const Part part, const Complete &complete)
  {
    const Batch &kind = elements.batches[batch];
    const ElementRange range = range_of(kind, part, element_alignment(*elements.backend));
    if (range.count == 0)
      return;
    ElementWork<Number> element_work = work(batch, range);
    complete(element_work, Size(kind.first) + range.offset);
    launcher(batch, task)(element_work);
  }

  const ElementSet &elements;
  const PointFunction &function;
  DeviceCoefficients<Number> coefficients;

private:
  bool isotropic;
  std::vector<BatchGeometry<Number>> geometries;
  std::map<std::pair<Size, ElementTask>, Launcher<ElementWork, Number>> launchers;
};

/// `data` times a scalar point function, on its faces.
template <typename Number>
struct FaceIntegral
{
  FaceIntegral(const Level &level, const FaceData &data, const PointFunction &function);

  FaceSet faces;
  ElementIntegral<Number> integral;
};
} // namespace lobatto::internal
