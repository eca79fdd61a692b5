#include "coupled/flow_scales.h"

#include "algebra/sums.h"
#include "backend/elementwise/constraint_entries.h"
#include "backend/elementwise/on_demand/field_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "coupled/blocks.h"
#include "operators/form_views.h"

#include <cmath>

namespace lobatto::internal
{
template <typename Number>
Buffer<Number> constant_field(const FunctionSpace &space)
{
  Buffer<Number> ones = space.layout()->allocate<Number>();
  const ElementSet &cells = *space.cells;
  for_each(space.backend(), ones.size(),
           Fill<Number>{ones.data(), Number(space.basis.is_modal ? 0 : 1)});
  if (space.basis.is_modal)
    for_each(space.backend(), cells.order.n_places,
             SetFirstModes<Number>{cells.indices.data(), cells.n_element_dofs(), space.n_owned(),
                                   ones.data()});
  for_each(space.backend(), ones.size(),
           SetConstrained<Number>{ones.data(), space.restriction.is_constrained.data(), 0});
  return ones;
}

double domain_volume(const FunctionSpace &space)
{
  double volume = 0;
  for (Index cell = 0; cell < space.mesh->n_cells(); ++cell)
    volume += space.mesh->volume_at_centre(cell);
  return space.communicator().sum(volume);
}

template <typename Number>
Augmentation choose_augmentation(const MatrixFreeOperator<Number> &flow,
                                 const std::shared_ptr<const FunctionSpace> &pressure)
{
  if (!is_convective(flow.traits()))
    return {};
  const int dim = pressure->dim();
  const double volume = domain_volume(*pressure);
  const Buffer<Number> ones = constant_field<Number>(*pressure);
  Buffer<Number> weights = pressure->layout()->allocate<Number>();
  const auto mean = [&](const double of_wind, const double of_viscosity) {
    MatrixFreeOperator<Number>(
        pressure,
        move_form(flow_scales_form(flow.form(), dim, of_wind, of_viscosity), *flow.space, pressure))
        .multiply(weights.data(), ones.data());
    return sum_over(*pressure->layout(), Dot<Number>{{}, weights.data(), ones.data()}) / volume;
  };
  // With less the pressure's mass matrix fails, and with more the velocity's smoother.
  constexpr double reynolds_number = 10;
  const double wanted = mean(1, 0) * std::pow(volume, 1. / dim) / reynolds_number;
  const double gamma = wanted - mean(0, 1);
  return gamma > 0 && gamma < wanted ? Augmentation{gamma, gamma / wanted} : Augmentation{};
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template Buffer<Number> constant_field(const FunctionSpace &);                                   \
  template Augmentation choose_augmentation(const MatrixFreeOperator<Number> &,                    \
                                            const std::shared_ptr<const FunctionSpace> &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
