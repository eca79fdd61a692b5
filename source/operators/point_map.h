#pragma once

#include "operators/element_integral.h"
#include "space/function_space.h"

#include <memory>

namespace lobatto::internal
{
/// Its `store_at_points` gives each component's values or gradients.
template <typename Number>
std::unique_ptr<ElementIntegral<Number>>
make_point_reader(std::shared_ptr<const ElementSet> elements, bool gradient);

/// From a field as it is stored to its values or gradients at the points, and the transpose. Calls
/// are collective.
template <typename Number>
class PointMap
{
public:
  /// On the cells, or else on these `faces`.
  PointMap(std::shared_ptr<const FunctionSpace> space, bool gradient, bool weighted,
           const std::shared_ptr<const ElementSet> &faces = nullptr);

  /// At each point.
  Index n_entries() const { return elements->n_components * entries_per_component; }

  void evaluate(PointArray<Number> &dst, const Number *field);
  void integrate(Number *dst, const std::shared_ptr<const PointArray<Number>> &src);

private:
  std::shared_ptr<const FunctionSpace> space;
  std::shared_ptr<const ElementSet> elements;
  bool gradient, weighted;
  Index entries_per_component;
  std::unique_ptr<Halo<Number>> halo;
  // Built on first use, since each may store the geometry of curved cells.
  std::unique_ptr<ElementIntegral<Number>> forward, backward;
};
} // namespace lobatto::internal
