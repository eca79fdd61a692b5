#pragma once

// The point functions of support/nonlinear_physics.h, with deal.II's tensors and the standard
// library's functions.

#include "nonlinear/integrals.h"

#include <numeric>

namespace lobatto::testing::integrands
{
template <int dim>
using Matrix = dealii::Tensor<2, dim>;

template <int dim>
Matrix<dim> unit_matrix()
{
  return dealii::unit_symmetric_tensor<dim>();
}

template <int dim>
Integrand<dim> catalogue(const std::vector<double> &weights, const double time)
{
  return [=](const FieldSample<dim> &field, const Place<dim> &place) {
    FieldSample<dim> result;
    for (unsigned int c = 0; c < 3; ++c) {
      const double u = field.value[c], p = 1 + u * u, slope = field.gradient[c].norm();
      const std::array<double, 24> terms = {{std::hypot(1., u),
                                             std::exp(u),
                                             std::log1p(u * u),
                                             std::pow(p, u),
                                             u * u * u,
                                             std::exp2(u),
                                             std::sin(u),
                                             std::cos(u),
                                             std::tanh(u),
                                             std::abs(u),
                                             u < 0 ? u : -u / 2,
                                             std::max(0., u),
                                             -u / p,
                                             ((u + p) * u - 0.5) / p,
                                             u < 0 ? u : 2 * u,
                                             std::min(3 * u, 0.),
                                             u < 0 ? u / 3 : 2 * u / 3,
                                             p,
                                             u,
                                             p,
                                             u > 0 ? u : -u * u,
                                             u > 0 ? u / 4 : u,
                                             place.x[dim - 1] * p,
                                             time * p}};
      result.value[c] = std::inner_product(terms.begin(), terms.end(), weights.begin(), 0.);
      result.gradient[c] =
          (weights[24] + weights[25] * std::sqrt(slope)) * slope * field.gradient[c];
    }
    return result;
  };
}

template <int dim>
Integrand<dim> tensor_catalogue(const std::vector<double> &w)
{
  return [=](const FieldSample<dim> &field, const Place<dim> & /*place*/) {
    const dealii::Tensor<1, dim> u = field.vector();
    const Matrix<dim> one = unit_matrix<dim>(), G = field.matrix(), F = 3 * one + 0.1 * G;
    return FieldSample<dim>::of(w[7] * G * u - w[8] * (u.norm_square() - 0.5) * u,
                                w[0] * F * transpose(G) + w[1] * invert(F) +
                                    w[2] * determinant(F) * transpose(invert(F)) +
                                    w[3] * determinant(F) * one + w[4] * trace(F) * G +
                                    w[5] * scalar_product(F, G) * Matrix<dim>(symmetrize(G)) +
                                    w[6] * outer_product(u, G[0]));
  };
}

template <int dim>
Integrand<dim> neo_hooke(const double lambda, const double mu)
{
  return [=](const FieldSample<dim> &field, const Place<dim> & /*place*/) {
    const Matrix<dim> F = unit_matrix<dim>() + field.matrix(), inverse = transpose(invert(F));
    return FieldSample<dim>::of({},
                                mu * (F - inverse) + lambda * std::log(determinant(F)) * inverse);
  };
}

/// Reads `state`, and writes `new_state`.
template <int dim>
Integrand<dim> plasticity(const dealii::Function<dim> &first_yield,
                          const std::vector<double> &state, std::vector<double> &new_state)
{
  return [&](const FieldSample<dim> &field, const Place<dim> &place) {
    const double yield = first_yield.value(place.x);
    constexpr std::size_t n = dim * dim;
    const std::size_t first = place.number * (n + 1);
    Matrix<dim> plastic(dealii::make_array_view(&state[first], &state[first + n]));
    double hardening = state[first + n];
    const auto strain = symmetrize(field.matrix());
    const auto shear_stress = [&] { return 2 * (Matrix<dim>(deviator(strain)) - plastic); };
    if (const Matrix<dim> trial = shear_stress(); trial.norm() > yield + hardening) {
      const double flow = (trial.norm() - yield - hardening) / 3;
      plastic += flow * trial / trial.norm();
      hardening += flow;
    }
    plastic.unroll(&new_state[first], &new_state[first + n]);
    new_state[first + n] = hardening;
    return FieldSample<dim>::of({}, trace(strain) * unit_matrix<dim>() + shear_stress());
  };
}

template <int dim>
FieldSample<dim> laplace(const FieldSample<dim> &field, const Place<dim> & /*place*/)
{
  return {{}, field.gradient};
}

template <int dim>
Integrand<dim> radiation(const dealii::Function<dim> &sigma, const double time)
{
  return [&sigma, time](const FieldSample<dim> &field, const Place<dim> &place) {
    FieldSample<dim> result;
    for (unsigned int c = 0; c < 3; ++c)
      result.value[c] = sigma.value(place.x) *
                        (std::pow(2 + field.value[c], 4) - std::pow(1 + time + place.x[0], 4));
    return result;
  };
}

/// By Nanson's formula, with the whole gradient.
template <int dim>
FieldSample<dim> unit_pressure(const FieldSample<dim> &field, const Place<dim> &place)
{
  const Matrix<dim> F = unit_matrix<dim>() + field.matrix();
  return FieldSample<dim>::of(determinant(F) * place.normal * invert(F), {});
}

/// With `GivenFlux`.
template <int dim>
Integrand<dim> inflow_with_skin(const dealii::Tensor<1, dim> &wind)
{
  return [=](const FieldSample<dim> &field, const Place<dim> &place) {
    FieldSample<dim> result;
    const dealii::Tensor<1, dim> &n = place.normal;
    for (unsigned int c = 0; c < 3; ++c) {
      result.value[c] = std::max(0., -wind * n) * field.value[c] + n[0];
      result.gradient[c] = field.gradient[c] - (field.gradient[c] * n) * n;
    }
    return result;
  };
}
} // namespace lobatto::testing::integrands
