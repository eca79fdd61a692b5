#pragma once

// A case's physics, both for Lobatto and as an integrand for deal.II.

#include "nonlinear/integrands.h"
#include "support/compare.h"
#include "support/coupled_physics.h"
#include "support/functions.h"
#include "support/hash.h"

#include "10-navier-stokes/navier_stokes.h"
#include "emulation/device_under_test.h"

#include <lobatto/lobatto.h>

namespace lobatto::testing
{
/// It goes round the unit square at a speed of up to 1.
template <int dim>
struct RecirculatingWind : dealii::TensorFunction<1, dim>
{
  dealii::Tensor<1, dim> value(const dealii::Point<dim> &point) const override
  {
    const double x = 2 * point[0] - 1, y = 2 * point[dim - 1] - 1;
    dealii::Tensor<1, dim> wind;
    wind[dim - 1] = -x * (1 - y * y);
    wind[0] = y * (1 - x * x);
    return wind;
  }
};

/// 0 in four balls of radius 0.05, and soon 1 around them.
template <int dim>
double outside_sinkers(const dealii::Point<dim> &x)
{
  constexpr double centres[4][3] = {
      {0.25, 0.3, 0.7}, {0.7, 0.2, 0.35}, {0.35, 0.75, 0.25}, {0.8, 0.65, 0.6}};
  double product = 1;
  for (const auto &centre : centres) {
    const dealii::Tensor<1, dim> offset =
        x - dealii::Tensor<1, dim>(dealii::make_array_view(centre, centre + dim));
    product *= 1 - std::exp(-200 * std::pow(std::max(0., offset.norm() - 0.05), 2));
  }
  return product;
}

template <int dim>
class CoupledProblem
{
public:
  explicit CoupledProblem(const Settings &settings)
      : settings(settings), input(settings),
        space(device_under_test(), *input.mapping, input.dof_handler, input.constraints,
              input.quadrature)
  {
    for (const auto &cell : input.mesh->active_cell_iterators()) {
      by_cell.push_back(settings.is("coefficient", "sinkers")
                            ? 100 - 99.99 * outside_sinkers(cell->center())
                            : 2 + noise(hash(3, cell->center())));
      if (cell->is_locally_owned())
        at_points.resize(at_points.size() + dealii::Utilities::pow(input.quadrature.size(), dim),
                         by_cell.back());
    }
  }

  /// Nonlinear physics is differentiated at `background()`.
  Physics physics() const
  {
    Physics result = on_cells();
    for (const unsigned int id : settings.integers("robin"))
      result = result.with_robin(id, 3.);
    if (!settings.is("streamline", "0"))
      result = result.with_streamline_diffusion(settings.number("streamline"));
    return result;
  }

  Integrand<dim> integrand() const
  {
    return [this, name = settings.text("physics"),
            at = samples_of_background()](const FieldSample<dim> &u, const Place<dim> &place) {
      const double a = settings.is("coefficient", "function")   ? wave.value(place.x, 0)
                       : settings.is("coefficient", "constant") ? settings.number("diffusion")
                                                                : at_points[place.number];
      if (name == "helmholtz" || name == "convection" || name == "carousel")
        return on_each_component(name, a, u, place);
      const auto gradient = u.matrix();
      const auto pressure = u.value[dim] * integrands::unit_matrix<dim>();
      FieldSample<dim> result =
          name == "Navier-Stokes"
              ? FieldSample<dim>::of(gradient * at[place.number].vector() +
                                         at[place.number].matrix() * u.vector(),
                                     a * gradient - pressure)
              : FieldSample<dim>::of({}, a * (gradient + transpose(gradient)) - pressure);
      result.value[dim] =
          -trace(gradient) -
          (name == "mixed elasticity" ? u.value[dim] / settings.number("lambda") : 0);
      return result;
    };
  }

  std::map<unsigned int, Integrand<dim>> face_integrands() const
  {
    const bool has_pressure = !settings.is("physics", "helmholtz") &&
                              !settings.is("physics", "carousel") &&
                              !settings.is("physics", "convection");
    const unsigned int n = has_pressure ? dim : n_continuous_components();
    std::map<unsigned int, Integrand<dim>> result;
    for (const unsigned int id : settings.integers("robin"))
      result[id] = [n](const FieldSample<dim> &u, const Place<dim> & /*place*/) {
        FieldSample<dim> flux;
        for (unsigned int c = 0; c < n; ++c)
          flux.value[c] = 3 * u.value[c];
        return flux;
      };
    return result;
  }

  /// Before the first that is not.
  unsigned int n_continuous_components() const
  {
    const std::vector<std::string> fields = settings.list("further fields");
    return space.n_components() -
           (fields.end() - std::find_if(fields.begin(), fields.end(),
                                        [](const auto &name) { return name[0] == 'D'; }));
  }

  HostVector random(const unsigned int seed) const
  {
    HostVector result(space.n_dofs());
    for (unsigned int i = 0; i < result.size(); ++i)
      result[i] = static_cast<float>(noise(hash(seed, i)));
    return result;
  }

  HostVector background() const { return random(11); }

  /// For each DoF, on all ranks: `value(DoF, component)` on its owner.
  template <typename Value>
  HostVector from_owners(const Value &value) const
  {
    const auto &element = input.dof_handler.get_fe();
    std::vector<dealii::types::global_dof_index> dofs(element.n_dofs_per_cell());
    HostVector result(space.n_dofs());
    for (const auto &cell : input.dof_handler.active_cell_iterators())
      if (cell->is_locally_owned()) {
        cell->get_dof_indices(dofs);
        for (unsigned int i = 0; i < dofs.size(); ++i)
          if (input.dof_handler.locally_owned_dofs().is_element(dofs[i]))
            result[dofs[i]] = value(dofs[i], element.system_to_component_index(i).first);
      }
    sum_over_ranks(result, input.communicator);
    return result;
  }

  const Settings settings;
  const Discretization<dim> input;
  const Space space;

private:
  Physics on_cells() const
  {
    const std::string &name = settings.text("physics");
    const Coefficient a = settings.is("coefficient", "function") ? Coefficient(wave)
                          : settings.is("coefficient", "constant")
                              ? Coefficient(settings.number("diffusion"))
                              : Coefficient(by_cell);
    if (name == "Stokes")
      return Stokes(a);
    if (name == "mixed elasticity")
      return MixedElasticity(settings.number("lambda"), a);
    if (name == "stabilised Stokes")
      return Physics::custom<StabilisedStokes>(
          {0.05 * std::pow(input.mesh->last_active()->diameter(), 2)});
    if (name == "Navier-Stokes")
      return Physics::custom<NavierStokes>({a}).jacobian_at(space,
                                                            to_device<double>(space, background()));
    if (name == "carousel")
      return Physics::custom<Carousel>({a}).at_time(0.5);
    if (name == "convection")
      return ConvectionDiffusion(a, wind);
    if (name != "helmholtz")
      settings.reject("physics");
    return Helmholtz(a, 2.);
  }

  std::vector<FieldSample<dim>> samples_of_background() const
  {
    std::vector<FieldSample<dim>> samples;
    if (settings.is("physics", "Navier-Stokes"))
      integrate_by_cells<dim>(input, background(),
                              [&](const FieldSample<dim> &u, const Place<dim> & /*place*/) {
                                return samples.emplace_back(u);
                              });
    return samples;
  }

  FieldSample<dim> on_each_component(const std::string &name, const double a,
                                     const FieldSample<dim> &u, const Place<dim> &place) const
  {
    FieldSample<dim> result;
    for (unsigned int c = 0; c < dim + 2; ++c)
      if (const unsigned int next = (c + 1) % (dim + 2); name == "carousel") {
        result.value[c] = a * u.value[c] + u.gradient[next][0];
        result.gradient[c] = (c + 1.) * u.gradient[c];
        for (unsigned int d = 0; d < dim; ++d)
          result.gradient[c][d] += (place.x[d] + 0.5) * u.value[next];
      } else {
        result.value[c] =
            name == "helmholtz" ? 2 * u.value[c] : wind.value(place.x) * u.gradient[c];
        result.gradient[c] = a * u.gradient[c];
      }
    return result;
  }

  const Wave<dim> wave{};
  const RecirculatingWind<dim> wind{};
  std::vector<double> by_cell, at_points;
};
} // namespace lobatto::testing
