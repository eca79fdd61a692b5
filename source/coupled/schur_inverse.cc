#include "coupled/schur_inverse.h"

#include "algebra/norms.h"
#include "algebra/sums.h"
#include "backend/elementwise/on_demand/field_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "coupled/blocks.h"
#include "coupled/flow_scales.h"
#include "operators/form_views.h"

#include <cmath>

namespace lobatto::internal
{
namespace
{
bool is_stable_pair(const Field &velocity, const Field &pressure)
{
  const int gap = velocity.basis.degree() - pressure.basis.degree();
  return velocity.basis.degree() > 1 &&
         gap >= (pressure.is_continuous || pressure.basis.is_modal ? 1 : 2);
}

template <typename Number>
void require_stability(const FunctionSpace &whole, const Form<Number> &form,
                       const std::shared_ptr<const FunctionSpace> &space)
{
  const Field &velocity = whole.cells->fields[0], &pressure = space->cells->fields[0];
  if (is_stable_pair(velocity, pressure))
    return;
  MatrixFreeOperator<Number> block(space, form_of_block(form, whole, space));
  Buffer<Number> noise = space->layout()->allocate<Number>(),
                 image = space->layout()->allocate<Number>();
  block.fill_start_vector(noise.data());
  block.multiply(image.data(), noise.data());
  require(largest_entry(*space->layout(), image.data()) != 0, "The pair of elements Q",
          velocity.basis.degree(),
          pressure.is_continuous    ? "-Q"
          : pressure.basis.is_modal ? "-DGP"
                                    : "-DGQ",
          pressure.basis.degree(), " is unstable, and the physics ", form.cells.function->name,
          " does not stabilise the pressure. Take a velocity of degree 2 or more, and FE_Q or "
          "FE_DGP of one degree less.");
}
} // namespace

template <typename Number>
SchurInverse<Number>::SchurInverse(const FunctionSpace &whole, const Form<Number> &form,
                                   const std::shared_ptr<const FunctionSpace> &pressure)
    : space(*pressure), ones(constant_field<Number>(space)),
      weights(space.layout()->allocate<Number>())
{
  require_stability(whole, form, pressure);
  const auto mass_form = [&] {
    return move_form(schur_form(form, space.dim(), sign), whole, pressure);
  };
  const auto matrix = std::make_shared<MatrixFreeOperator<Number>>(pressure, mass_form());
  const auto weigh = [&] {
    matrix->multiply(weights.data(), ones.data());
    mass = dot(weights.data(), ones.data());
  };
  weigh();
  if (mass < 0) {
    sign = 1;
    matrix->replace_form(mass_form());
    weigh();
  }
  require(std::isfinite(mass) && (mass > 0 || space.restriction.n_unknowns == 0), "The physics ",
          form.cells.function->name,
          " gives no weight for the pressure. It needs a viscosity that is nowhere zero, a lambda "
          "that is nowhere zero, and terms that couple the pressure to div u.");
  inverse = std::make_unique<MassInverse<Number>>(matrix);

  // Small weights only make the criterion laxer, so they wait until round-off would stall it.
  const double ratio = std::pow(domain_volume(space), 1 - 1. / space.dim()) / mass;
  if (std::isfinite(ratio) && (ratio > 16 || ratio < 1e-4))
    row_weight = 1 / normalising_factor(ratio);
}

template <typename Number>
double SchurInverse<Number>::dot(const Number *x, const Number *y) const
{
  return sum_over(*space.layout(), Dot<Number>{{}, x, y});
}

template <typename Number>
void SchurInverse<Number>::measure_constant(const Number *image)
{
  // The energy is the square of the force on the walls.
  constexpr double round_off = std::is_same_v<Number, float> ? 1e-10 : 1e-18;
  energy = sign * dot(ones.data(), image);
  constant_mode = std::abs(energy) < round_off * mass ? Mode::null
                  : energy > 0 && energy < 0.1 * mass ? Mode::soft
                                                      : Mode::regular;
}

template <typename Number>
double SchurInverse<Number>::remove_net_flux(Number *residual) const
{
  const double flux = dot(ones.data(), residual);
  for_each(space.backend(), space.n_owned(),
           Combine<Number>{residual, 1, weights.data(), Number(-flux / mass)});
  return flux;
}

template <typename Number>
void SchurInverse<Number>::apply(Number *dst, Number *residual)
{
  const double flux = constant_mode != Mode::regular ? remove_net_flux(residual) : 0;
  inverse->apply(dst, residual);
  double shift = constant_mode == Mode::soft ? flux / energy : 0;
  if (constant_mode != Mode::regular)
    shift -= dot(weights.data(), dst) / mass;
  for_each(space.backend(), space.n_owned(),
           Combine<Number>{dst, Number(sign), ones.data(), Number(sign * shift)});
}

template <typename Number>
void SchurInverse<Number>::require_balance(const Number *load, const double negligible) const
{
  Buffer<Number> fluxes = space.layout()->allocate<Number>();
  for_each(space.backend(), fluxes.size(), Multiply<Number>{fluxes.data(), load, ones.data(), 1});
  auto sums = reduce(space.backend(), fluxes.size(), EntrySums<Number>{{}, fluxes.data()});
  space.communicator().sum(sums.data(), sums.size());
  const double net = std::abs(sums[0]), gross = sums[1];
  require(!(net > 0.01 * gross && net > negligible * euclidean_norm(*space.layout(), ones.data())),
          "The flow is enclosed, but its load has a net flux of ", net, ", which is ",
          gross > 0 ? std::lround(100 * net / gross) : 0,
          "% of all that goes in and out. Make the boundary values and the pressure's source "
          "balance, or leave a part of the boundary open.");
}

template <typename Number>
LevelSummary SchurInverse<Number>::summary() const
{
  LevelSummary row = inverse->summary(false)[0];
  row.reason = constant_mode == Mode::null   ? "enclosed, so the constant is left out"
               : constant_mode == Mode::soft ? "nearly enclosed, so the constant is solved for"
                                             : "";
  return row;
}

template class SchurInverse<float>;
template class SchurInverse<double>;
} // namespace lobatto::internal
