#pragma once

#include <deal.II/base/function.h>
#include <deal.II/base/tensor_function.h>

#include <cmath>

namespace lobatto::testing
{
/// By `angle` in the plane of each axis and the next.
template <int dim>
dealii::Tensor<1, dim> turned(dealii::Tensor<1, dim> x, const double angle)
{
  for (unsigned int d = 0; d + 1 < dim; ++d) {
    const double a = x[d], b = x[d + 1];
    x[d] = std::cos(angle) * a - std::sin(angle) * b;
    x[d + 1] = std::sin(angle) * a + std::cos(angle) * b;
  }
  return x;
}

/// 1e6 in 3^dim balls of radius 0.1, and 1 between them, in a unit cube that is turned by `angle`.
template <int dim>
class Inclusions : public dealii::Function<dim>
{
public:
  explicit Inclusions(const double angle) : angle(angle) {}

  double value(const dealii::Point<dim> &x, unsigned int /*component*/) const override
  {
    double square = 0;
    for (unsigned int d = 0; d < dim; ++d) {
      const double along = x * turned<dim>(dealii::Point<dim>::unit_vector(d), angle);
      square += std::pow(std::remainder(along - 0.511 - 0.011 * d, 1. / 3), 2);
    }
    return square < 0.01 ? 1e6 : 1;
  }

private:
  double angle;
};

/// Smooth, with no symmetry, between 0.5 and 1.5 times `scale`, and different in each component.
template <int dim>
class Wave : public dealii::Function<dim>
{
public:
  explicit Wave(const unsigned int n_components = 1, const double scale = 1, const double phase = 0)
      : dealii::Function<dim>(n_components), scale(scale), phase(phase)
  {
  }

  double value(const dealii::Point<dim> &x, const unsigned int component) const override
  {
    double angle = phase + component;
    for (unsigned int d = 0; d < dim; ++d)
      angle += (2. + d) * x[d];
    return scale * (1 + 0.5 * std::sin(angle));
  }

private:
  double scale;
  double phase;
};

/// Symmetric and positive definite, with no zero entry.
template <int dim>
class TensorWave : public dealii::TensorFunction<2, dim>
{
public:
  explicit TensorWave(const double scale) : scale(scale) {}

  dealii::Tensor<2, dim> value(const dealii::Point<dim> &x) const override
  {
    dealii::Tensor<2, dim> result;
    for (unsigned int i = 0; i < dim; ++i)
      for (unsigned int j = 0; j < dim; ++j)
        result[i][j] = Wave<dim>(2 * dim, scale).value(x, i + j) * (i == j ? 1 + 0.5 * i : 0.15);
    return result;
  }

private:
  double scale;
};
} // namespace lobatto::testing
