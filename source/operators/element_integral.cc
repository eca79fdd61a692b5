#include "operators/element_integral.h"

namespace lobatto::internal
{
template <typename Number>
DeviceCoefficients<Number>::DeviceCoefficients(const ElementSet &elements,
                                               const std::vector<CoefficientEntry<Number>> &entries)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  for (const CoefficientEntry<Number> &entry : entries) {
    CoefficientView<Number> view{nullptr, static_cast<Number>(entry.constant),
                                 entry.varies == Varies::by_point, 0};
    if (entry.varies == Varies::by_cell) {
      const std::vector<Number> values(entry.by_cell.begin(), entry.by_cell.end());
      view.data = by_element.emplace_back(elements.arrange(values, 1, Number(0))).data();
    } else if (entry.varies == Varies::by_point)
      view.data = by_point.emplace_back(entry.by_point)->data(entry.entry);
    views.push_back(view);
  }
}

template <typename Number>
DeviceCoefficients<Number>::DeviceCoefficients(std::shared_ptr<const PointArray<Number>> array,
                                               const Index n_coefficients)
{
  const Size component_stride =
      array->n_entries() > n_coefficients ? n_coefficients * array->stride() : 0;
  for (Index k = 0; k < n_coefficients; ++k)
    views.push_back({array->data(k), 0, true, component_stride});
  by_point.push_back(std::move(array));
}

template <typename Number>
ElementIntegral<Number>::ElementIntegral(const ElementSet &elements, const CellShapes *shapes,
                                         const PointFunction &function, const bool to_points)
    : elements(elements), function(function), isotropic(is_isotropic(function) && !to_points)
{
  for (const Batch &batch : elements.batches)
    geometries.emplace_back(elements, batch, shapes, function.traits(elements.dim), isotropic);
}

template <typename Number>
ElementWork<Number> ElementIntegral<Number>::work(const Size batch, const ElementRange range) const
{
  const Size place = elements.batches[batch].first + range.offset;
  ElementWork<Number> work{};
  work.lists = elements.lists<Number>(elements.batches[batch], range.offset, range.count);
  work.geometry_size = geometries[batch].size;
  work.geometry = geometries[batch].data.data() + Size(range.offset) * work.geometry_size;
  for (Size k = 0; k < coefficients.views.size(); ++k) {
    CoefficientView<Number> &view = work.coefficients[k] = coefficients.views[k];
    if (view.data != nullptr)
      view.data += place * (view.per_point ? elements.n_points() : 1);
  }
  work.weighted = true;
  return work;
}

template <typename Number>
const Launcher<ElementWork, Number> &ElementIntegral<Number>::launcher(const Size batch,
                                                                       const ElementTask task)
{
  Launcher<ElementWork, Number> &known = launchers[{batch, task}];
  if (!known)
    known = element_kernel<Number>(*elements.backend,
                                   {&function, isotropic, elements.dim, geometries[batch].kind,
                                    elements.batches[batch].hanging, task},
                                   elements.basis);
  return known;
}

template <typename Number>
FaceIntegral<Number>::FaceIntegral(const Level &level, const FaceData &data,
                                   const PointFunction &function)
    : faces(level, data.faces), integral(faces.elements, nullptr, function)
{
  const auto array = std::make_shared<PointArray<Number>>(faces.elements, data.n_entries);
  array->upload([&](const Index face, std::vector<double> &values) {
    std::copy_n(&data.values[face * values.size()], values.size(), values.begin());
  });
  integral.coefficients = DeviceCoefficients<Number>(array, 1);
}

template struct DeviceCoefficients<float>;
template struct DeviceCoefficients<double>;
template class ElementIntegral<float>;
template class ElementIntegral<double>;
template struct FaceIntegral<float>;
template struct FaceIntegral<double>;
} // namespace lobatto::internal
