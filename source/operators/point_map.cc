#include "operators/point_map.h"

#include "physics/functions.h"

namespace lobatto::internal
{
// With a coefficient of 1, these two functions hand back what they read.
template <typename Number>
std::unique_ptr<ElementIntegral<Number>>
make_point_reader(std::shared_ptr<const ElementSet> elements, const bool gradient)
{
  const std::vector<CoefficientEntry<Number>> one = {{CoefficientEntry<Number>::Varies::never, 1}};
  return std::make_unique<ElementIntegral<Number>>(
      std::move(elements),
      gradient ? point_function<physics::Laplace>() : point_function<physics::Mass>(), one, false);
}

template <typename Number>
PointMap<Number>::PointMap(std::shared_ptr<const FunctionSpace> shared_space, const bool gradient,
                           const bool weighted, const std::shared_ptr<const ElementSet> &faces)
    : space(std::move(shared_space)), elements(faces ? faces : space->cells), gradient(gradient),
      weighted(weighted), entries_per_component(gradient ? elements->order.dim : 1)
{
  space->require_current();
  space->communicator().agree([&] {
    halo = std::make_unique<Halo<Number>>(space->restriction);
    elements->plain_indices();
  });
}

template <typename Number>
void PointMap<Number>::evaluate(PointArray<Number> &dst, const Number *field)
{
  space->require_current();
  if (!forward)
    forward = space->communicator().agree_on(
        [&] { return make_point_reader<Number>(elements, gradient); });
  halo->import_from(field);
  forward->store_at_points(halo->source(field), dst.data(), weighted);
}

template <typename Number>
void PointMap<Number>::integrate(Number *dst, const std::shared_ptr<const PointArray<Number>> &src)
{
  space->require_current();
  const ElementSet &cells = *elements;
  if (!backward)
    backward = space->communicator().agree_on([&] {
      return std::make_unique<ElementIntegral<Number>>(
          elements, gradient ? point_function<physics::Flux>() : point_function<physics::Source>(),
          std::vector<CoefficientEntry<Number>>());
    });
  backward->set_coefficients(entries_of(src));
  space->backend().set_zero(dst, sizeof(Number) * space->n_owned());
  backward->run(ElementTask::product, [&](ElementWork<Number> &work, const Size place) {
    work.lists.indices = cells.plain_indices(place);
    work.lists.masks = nullptr;
    work.destination.shared = halo->sums(dst);
    work.weighted = weighted;
  });
  backward->set_coefficients({});
  halo->export_to(dst);
}

template std::unique_ptr<ElementIntegral<double>>
make_point_reader(std::shared_ptr<const ElementSet>, bool);
template class PointMap<float>;
template class PointMap<double>;
} // namespace lobatto::internal
