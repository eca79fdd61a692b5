#include "operators/point_map.h"

#include "physics/functions.h"

namespace lobatto::internal
{
template <typename Number>
PointMap<Number>::PointMap(std::shared_ptr<const Level> level, const bool gradient,
                           const bool weighted)
    : level(std::move(level)), gradient(gradient), weighted(weighted),
      entries_per_component(gradient ? this->level->space.dim : 1)
{
  this->level->require_current();
  this->level->communicator().agree([&] { halo = std::make_unique<Halo<Number>>(*this->level); });
  this->level->plain_indices();
}

template <typename Number>
void PointMap<Number>::evaluate(PointArray<Number> &dst, const Number *field)
{
  level->require_current();
  const ElementSet &cells = level->cells;
  // With a coefficient of 1, these two functions hand back what they read.
  if (!forward) {
    forward = level->communicator().agree_on([&] {
      return std::make_unique<ElementIntegral<Number>>(
          cells, &level->space.shapes,
          gradient ? point_function<physics::Laplace>() : point_function<physics::Mass>(), true);
    });
    forward->coefficients.views = {{nullptr, 1, false, 0}};
  }
  halo->import_from(field);
  forward->run(ElementTask::to_points, Part::whole,
               [&](ElementWork<Number> &work, const Size place) {
                 work.plain_indices = level->plain_indices() + place * cells.n_element_dofs();
                 work.source = halo->source(field);
                 work.point_output = dst.data() + place * cells.n_points();
                 work.point_stride = dst.stride();
                 work.weighted = weighted;
               });
}

template <typename Number>
void PointMap<Number>::integrate(Number *dst, const std::shared_ptr<const PointArray<Number>> &src)
{
  level->require_current();
  const ElementSet &cells = level->cells;
  if (!backward)
    backward = level->communicator().agree_on([&] {
      return std::make_unique<ElementIntegral<Number>>(
          cells, &level->space.shapes,
          gradient ? point_function<physics::Flux>() : point_function<physics::Source>());
    });
  backward->coefficients = DeviceCoefficients<Number>(src, entries_per_component);
  level->backend().set_zero(dst, sizeof(Number) * level->n_owned());
  backward->run(ElementTask::product, Part::whole,
                [&](ElementWork<Number> &work, const Size place) {
                  work.lists.indices = level->plain_indices() + place * cells.n_element_dofs();
                  work.lists.masks = nullptr;
                  work.destination.shared = halo->sums(dst);
                  work.weighted = weighted;
                });
  backward->coefficients = {};
  halo->export_to(dst);
}

template class PointMap<float>;
template class PointMap<double>;
} // namespace lobatto::internal
