#pragma once

// Each equation of the tests is stated twice: as Lobatto's physics, and as a plain function of the
// numbers at one point that shares no code with it.

#include "support/discretization.h"
#include "support/functions.h"
#include "support/physics.h"

#include <lobatto/physics.h>

#include <deal.II/fe/fe_values.h>

#include <array>

namespace lobatto::testing
{
/// A field's value and gradient at a point, or what is tested against them.
template <int dim>
struct Jet
{
  static constexpr unsigned int max_components = 4;
  std::array<double, max_components> value = {};
  std::array<dealii::Tensor<1, dim>, max_components> gradient = {};
};

template <int dim>
class Equation
{
public:
  using Cell = typename dealii::DoFHandler<dim>::active_cell_iterator;

  /// The coefficients at a point.
  struct Data
  {
    double scalar = 0;
    dealii::Tensor<2, dim> diffusion;
    dealii::Tensor<1, dim> velocity;
  };

  Equation(const Discretization<dim> &discretization, const Settings &settings)
      : discretization(discretization), settings(settings), name(settings.text("physics")),
        kind(settings.text("coefficient")), scale(settings.number("coefficient scale")),
        lambda(settings.number("lambda")), wave(1, scale), velocity(dim, 2 * scale, 1),
        tensor(scale), inclusions(settings.number("turn"))
  {
    if (kind == "field")
      field = discretization.interpolate(wave);
  }

  Physics physics(const Space &space) const
  {
    Physics result = cell_physics(space);
    for (const unsigned int id : settings.integers("robin"))
      result = result.with_robin(id, host_scalar());
    return result;
  }

  /// The coefficient of Robin terms, and the scalar one of cells unless it is a field.
  double scalar_at(const Cell &cell, const dealii::Point<dim> &x) const
  {
    if (kind == "material" || kind == "checkerboard")
      return by_material().at(cell->material_id());
    if (is_by_cell())
      return by_cell(cell);
    if (kind == "inclusions by point")
      return inclusions.value(x, 0);
    return is_uniform() ? scale : wave.value(x, 0);
  }

  std::vector<Data> data_on(const Cell &cell, const dealii::FEValues<dim> &values) const
  {
    std::vector<Data> result(values.n_quadrature_points);
    std::vector<double> field_values(result.size());
    std::vector<dealii::Tensor<1, dim>> field_gradients(result.size());
    if (kind == "field") {
      values.get_function_values(field, field_values);
      values.get_function_gradients(field, field_gradients);
    }
    for (unsigned int q = 0; q < result.size(); ++q) {
      const auto x = is_uniform() ? dealii::Point<dim>() : values.quadrature_point(q);
      Data &data = result[q];
      data.scalar = kind == "field" ? field_values[q] : scalar_at(cell, x);
      data.velocity = kind == "field" ? field_gradients[q] : velocity_at(x);
      if (kind == "tensor" || kind == "tensor function")
        data.diffusion = tensor.value(x);
      else if (has_strong_direction())
        data.diffusion = strong_tensor();
      else
        data.diffusion = data.scalar * dealii::unit_symmetric_tensor<dim>();
    }
    return result;
  }

  Jet<dim> flux(const Data &data, const Jet<dim> &u) const
  {
    Jet<dim> result;
    if (name == "elasticity")
      return stress(lambda * data.scalar, 3 * data.scalar, u);
    const bool is_mass = name == "mass";
    const double reaction_factor = is_mass ? 1 : name == "helmholtz" ? 5 : 0;
    for (unsigned int c = 0; c < Jet<dim>::max_components; ++c) {
      if (!is_mass)
        result.gradient[c] = data.diffusion * u.gradient[c];
      result.value[c] = reaction_factor * data.scalar * u.value[c];
    }
    if (name == "advection")
      result.value[0] = data.velocity * u.gradient[0];
    if (name == "coupled") {
      result.gradient[1][0] += u.value[0];
      result.value = {{u.value[0] + 2 * u.value[1], u.value[1]}};
    }
    if (name == "nonlinear") {
      result.gradient[0] /= std::sqrt(1 + u.gradient[0].norm_square());
      result.value[0] = reaction(u.value[0]);
    }
    return result;
  }

private:
  static Jet<dim> stress(const double lambda, const double mu, const Jet<dim> &u)
  {
    Jet<dim> result;
    for (unsigned int i = 0; i < dim; ++i)
      for (unsigned int j = 0; j < dim; ++j) {
        result.gradient[i][j] += mu * (u.gradient[i][j] + u.gradient[j][i]);
        result.gradient[i][i] += lambda * u.gradient[j][j];
      }
    return result;
  }

  static double reaction(const double u)
  {
    return std::exp(-u) + std::log1p(u * u) + std::pow(1 + u * u, u / 2) + std::sin(2 * u) / 2 +
           std::tanh(u) + std::abs(u) + std::min(u, u * u) - std::max(u, 1 - u) / 2;
  }

  bool is_uniform() const
  {
    return kind == "constant" || kind == "tensor" || has_strong_direction();
  }
  bool is_by_cell() const { return kind == "cell" || kind == "inclusions"; }
  bool has_strong_direction() const { return kind == "along x" || kind == "skew"; }

  dealii::Tensor<2, dim> strong_tensor() const
  {
    dealii::Tensor<1, dim> axis;
    for (unsigned int d = 0; d < dim; ++d)
      axis[d] = d == 0 ? 1 : kind == "skew" ? 0.58 / d : 0;
    axis = turned(axis / axis.norm(), settings.number("turn"));
    return scale * (dealii::Tensor<2, dim>(dealii::unit_symmetric_tensor<dim>()) +
                    (1e4 - 1) * outer_product(axis, axis));
  }

  std::map<dealii::types::material_id, double> by_material(const double factor = 1) const
  {
    return {{0, factor * scale}, {1, factor * scale * (kind == "checkerboard" ? 1e6 : 3)}};
  }

  double by_cell(const Cell &cell) const
  {
    if (kind == "inclusions")
      return scale * inclusions.value(cell->center(), 0);
    return scale * (1 + 0.5 * noise(hash(0, cell->id().to_string())));
  }

  dealii::Tensor<1, dim> velocity_at(const dealii::Point<dim> &x) const
  {
    dealii::Tensor<1, dim> result;
    for (unsigned int d = 0; d < dim; ++d)
      result[d] = velocity.value(x, d);
    return result;
  }

  /// `factor` times `scalar_at`.
  Coefficient host_scalar(const double factor = 1) const
  {
    if (kind == "material" || kind == "checkerboard")
      return by_material(factor);
    if (kind == "inclusions by point")
      return inclusions;
    if (is_by_cell()) {
      // Entries of other ranks' cells must not be read.
      std::vector<double> values(discretization.mesh->n_active_cells(), std::nan(""));
      for (const auto &cell : discretization.dof_handler.active_cell_iterators())
        if (cell->is_locally_owned())
          values[cell->active_cell_index()] = factor * by_cell(cell);
      return values;
    }
    if (is_uniform())
      return factor * scale;
    if (kind != "function" && kind != "tensor function" && kind != "field" && kind != "points")
      settings.reject("coefficient");
    return multiples.try_emplace(factor, 1, factor * scale).first->second;
  }

  Vector<double> field_on(const Space &space, const double factor) const
  {
    Vector<double> result(space);
    result.copy_from(field);
    result *= factor;
    return result;
  }

  Coefficient scalar(const Space &space, const double factor = 1) const
  {
    if (kind == "field")
      return Coefficient::value_of(space, field_on(space, factor));
    if (kind != "points")
      return host_scalar(factor);

    dealii::FEValues<dim> values(*discretization.mapping, discretization.dof_handler.get_fe(),
                                 dealii::Quadrature<dim>(discretization.quadrature),
                                 dealii::update_quadrature_points);
    std::vector<double> numbers;
    for (const auto &cell : discretization.dof_handler.active_cell_iterators())
      if (cell->is_locally_owned()) {
        values.reinit(cell);
        for (const auto &x : values.get_quadrature_points())
          numbers.push_back(factor * wave.value(x, 0));
      }
    PointValues<double> result(space, 1);
    result.copy_from(numbers);
    return result;
  }

  Coefficient diffusion(const Space &space) const
  {
    if (kind == "tensor")
      return tensor.value({});
    if (has_strong_direction())
      return strong_tensor();
    return kind == "tensor function" ? Coefficient(tensor) : scalar(space);
  }

  Coefficient transport(const Space &space) const
  {
    if (kind == "field")
      return Coefficient::gradient_of(space, field_on(space, 1));
    return is_uniform() ? Coefficient(velocity_at({})) : Coefficient(velocity);
  }

  Physics cell_physics(const Space &space) const
  {
    if (name == "laplace")
      return Laplace(diffusion(space));
    if (name == "mass")
      return Mass(scalar(space));
    if (name == "helmholtz")
      return Helmholtz(diffusion(space), scalar(space, 5));
    if (name == "elasticity")
      return Elasticity(scalar(space, lambda), scalar(space, 3));
    if (name == "advection")
      return Physics::custom<Advection>({scalar(space), transport(space)});
    if (name == "coupled")
      return Physics::custom<Coupled>({scalar(space)});
    if (name == "nonlinear")
      return Physics::custom<Nonlinear>({scalar(space)});
    settings.reject("physics");
  }

  const Discretization<dim> &discretization;
  Settings settings;
  std::string name;
  std::string kind;
  double scale, lambda;
  Wave<dim> wave;
  Wave<dim> velocity;
  TensorWave<dim> tensor;
  Inclusions<dim> inclusions;
  HostVector field;
  /// Coefficients refer to their functions, which therefore live here.
  mutable std::map<double, Wave<dim>> multiples;
};
} // namespace lobatto::testing
