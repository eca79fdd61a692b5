#include "operators/point_map.h"

#include "physics/functions.h"

namespace lobatto::internal
{
template <typename Number>
PointMap<Number>::PointMap(std::shared_ptr<const FunctionSpace> shared_space, const bool gradient,
                           const bool weighted)
    : space(std::move(shared_space)), gradient(gradient), weighted(weighted),
      entries_per_component(gradient ? space->dim() : 1)
{
  space->require_current();
  space->communicator().agree([&] {
    halo = std::make_unique<Halo<Number>>(space->restriction);
    space->cells->plain_indices();
  });
}

template <typename Number>
void PointMap<Number>::evaluate(PointArray<Number> &dst, const Number *field)
{
  space->require_current();
  const ElementSet &cells = *space->cells;
  // With a coefficient of 1, these two functions hand back what they read.
  if (!forward)
    forward = space->communicator().agree_on([&] {
      const std::vector<CoefficientEntry<Number>> one = {
          {CoefficientEntry<Number>::Varies::never, 1}};
      return std::make_unique<ElementIntegral<Number>>(space->cells,
                                                       gradient ? point_function<physics::Laplace>()
                                                                : point_function<physics::Mass>(),
                                                       one, false);
    });
  halo->import_from(field);
  forward->run(ElementTask::to_points, [&](ElementWork<Number> &work, const Size place) {
    work.plain_indices = cells.plain_indices() + place * cells.n_element_dofs();
    work.source = halo->source(field);
    work.point_output = dst.data() + place * cells.n_points();
    work.point_stride = dst.stride();
    work.weighted = weighted;
  });
}

template <typename Number>
void PointMap<Number>::integrate(Number *dst, const std::shared_ptr<const PointArray<Number>> &src)
{
  space->require_current();
  const ElementSet &cells = *space->cells;
  if (!backward)
    backward = space->communicator().agree_on([&] {
      return std::make_unique<ElementIntegral<Number>>(space->cells,
                                                       gradient ? point_function<physics::Flux>()
                                                                : point_function<physics::Source>(),
                                                       std::vector<CoefficientEntry<Number>>());
    });
  backward->set_coefficients(entries_of(src));
  space->backend().set_zero(dst, sizeof(Number) * space->n_owned());
  backward->run(ElementTask::product, [&](ElementWork<Number> &work, const Size place) {
    work.lists.indices = cells.plain_indices() + place * cells.n_element_dofs();
    work.lists.masks = nullptr;
    work.destination.shared = halo->sums(dst);
    work.weighted = weighted;
  });
  backward->set_coefficients({});
  halo->export_to(dst);
}

template class PointMap<float>;
template class PointMap<double>;
} // namespace lobatto::internal
