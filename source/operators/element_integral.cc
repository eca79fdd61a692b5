#include "operators/element_integral.h"

#include "base/fail.h"

namespace lobatto::internal
{
template <typename Number>
ElementIntegral<Number>::ElementIntegral(std::shared_ptr<const ElementSet> set,
                                         const PointFunction &function,
                                         const std::vector<CoefficientEntry<Number>> &coefficients,
                                         const bool integrated)
    : elements(std::move(set)), function(function),
      geometries(elements->geometry->template of_batches<Number>(
          elements->basis.rule, function.traits(elements->order.dim), integrated))
{
  set_coefficients(coefficients);
  may_vary_by_point = coefficients.empty() || !by_point.empty();
  known_inputs = kinds_of_inputs(coefficients);
}

template <typename Number>
auto ElementIntegral<Number>::kinds_of_inputs(
    const std::vector<CoefficientEntry<Number>> &coefficients) const -> InputKinds
{
  const bool runs_once =
      int(elements->n_components) == function.traits(elements->order.dim).n_components;
  InputKinds kinds;
  for (Size k = 0; k < views.size(); ++k)
    if (views[k].per_point && (runs_once || views[k].component_stride == 0))
      kinds.by_point |= 1U << k;
    else if (coefficients[k].varies == CoefficientEntry<Number>::Varies::never)
      kinds.constant |= 1U << k;
  return kinds;
}

template <typename Number>
void ElementIntegral<Number>::set_coefficients(
    const std::vector<CoefficientEntry<Number>> &coefficients)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  views.clear();
  by_element.clear();
  by_point.clear();
  const Size n_read = function.traits(elements->order.dim).n_inputs;
  for (Size k = 0; k < std::min(n_read, coefficients.size()); ++k) {
    const CoefficientEntry<Number> &entry = coefficients[k];
    CoefficientView<Number> view{nullptr, static_cast<Number>(entry.constant),
                                 entry.varies == Varies::by_point, 0};
    if (entry.varies == Varies::by_cell) {
      const auto value = [&](const Index cell) { return entry.by_cell[cell]; };
      view.data = by_element.emplace_back(elements->order.arrange(value, Number(0))).data();
    } else if (entry.varies == Varies::by_point) {
      view.data = by_point.emplace_back(entry.by_point)->data(entry.entry);
      view.component_stride =
          (coefficients.size() > n_read ? n_read : entry.component_step) * entry.by_point->stride();
    }
    views.push_back(view);
  }
  if (views.size() > n_near_inputs) {
    far_views = {elements->order.backend,
                 std::vector<CoefficientView<Number>>(views.begin() + n_near_inputs, views.end())};
    views.resize(n_near_inputs);
  }
  const InputKinds given = kinds_of_inputs(coefficients);
  require((known_inputs.constant & ~given.constant) == 0 &&
              (known_inputs.by_point & ~given.by_point) == 0 &&
              (may_vary_by_point || by_point.empty()),
          "An integral's coefficients must vary as those did for which its kernels were made.");
}

template <typename Number>
ElementWork<Number> ElementIntegral<Number>::work(const Size batch, const ElementRange range) const
{
  const Size place = elements->order.batches[batch].first + range.offset;
  ElementWork<Number> work{};
  work.lists = elements->template lists<Number>(batch, range.offset, range.count);
  work.geometry_size = geometries[batch]->size;
  work.geometry = geometries[batch]->data.data() + Size(range.offset) * work.geometry_size;
  for (Size k = 0; k < views.size(); ++k)
    work.near_inputs[k] = views[k].from(place, elements->n_points());
  work.far_inputs = far_views.data();
  work.first_place = place;
  work.time = static_cast<Number>(time);
  work.weighted = true;
  return work;
}

template <typename Number>
ElementSpec ElementIntegral<Number>::spec(const Size batch, const ElementTask task) const
{
  return {&function,
          elements->order.dim,
          geometries[batch]->kind,
          elements->has_hanging_nodes(batch),
          task,
          geometries[batch]->degree,
          may_vary_by_point,
          {},
          elements->is_consecutive(),
          known_inputs.constant,
          known_inputs.by_point};
}

template <typename Number>
const Launcher<ElementWork, Number> &ElementIntegral<Number>::launcher(const Size batch,
                                                                       const ElementTask task)
{
  Launcher<ElementWork, Number> &known = launchers[{batch, task}];
  if (!known)
    known = element_kernel<Number>(elements->order.backend, spec(batch, task), elements->fields);
  return known;
}

template <typename Number>
void ElementIntegral<Number>::store_at_points(const LocalVector<const Number> &field,
                                              Number *results, const bool weighted)
{
  run(ElementTask::to_points, [&](ElementWork<Number> &work, const Size place) {
    work.plain_indices = elements->plain_indices(place);
    work.source = field;
    work.point_output = results + place * elements->n_points();
    work.point_stride = elements->order.n_places * elements->n_points();
    work.weighted = weighted;
  });
}

template class ElementIntegral<float>;
template class ElementIntegral<double>;
} // namespace lobatto::internal
