#pragma once

// The built-in point functions. They take the same route as a user's: see doc/physics.md.

namespace lobatto::physics
{
struct SymmetricScalar
{
  static constexpr int n_components = 1;
  static constexpr bool linear = true, symmetric = true;
};

/// a ∇u·∇v + c u v, where `a` has `n_diffusion` entries (none, one, or dim²), and `c` follows.
template <int dim, int n_diffusion, bool with_mass>
struct DiffusionReaction : SymmetricScalar
{
  static constexpr int n_coefficients = n_diffusion + (with_mass ? 1 : 0);
  static constexpr bool reads_value = with_mass, tests_value = with_mass;
  static constexpr bool reads_gradient = n_diffusion > 0, tests_gradient = n_diffusion > 0;
  static constexpr bool scalar_diffusion_reaction = n_diffusion <= 1;
  static constexpr bool symmetric_if_tensor_is = n_diffusion > 1;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int d = 0; d < dim; ++d) {
      if constexpr (n_diffusion == 1)
        point.test_gradient[0][d] = point.coefficient[0] * point.gradient[0][d];
      else if constexpr (n_diffusion > 1)
        for (int e = 0; e < dim; ++e)
          point.test_gradient[0][d] += point.coefficient[d * dim + e] * point.gradient[0][e];
    }
    if constexpr (with_mass)
      point.test_value[0] = point.coefficient[n_diffusion] * point.value[0];
  }
};

template <int dim, typename Number>
struct Laplace : DiffusionReaction<dim, 1, false>
{
};

template <int dim, typename Number>
struct TensorLaplace : DiffusionReaction<dim, dim * dim, false>
{
};

template <int dim, typename Number>
struct Mass : DiffusionReaction<dim, 0, true>
{
};

template <int dim, typename Number>
struct Helmholtz : DiffusionReaction<dim, 1, true>
{
};

template <int dim, typename Number>
struct TensorHelmholtz : DiffusionReaction<dim, dim * dim, true>
{
};

/// σ = λ tr(∇u) I + μ (∇u + ∇uᵀ), tested against ∇v.
template <int dim, typename Number>
struct Elasticity
{
  static constexpr int n_components = dim, n_coefficients = 2;
  static constexpr bool reads_value = false, tests_value = false;
  static constexpr bool reads_gradient = true, tests_gradient = true;
  static constexpr bool linear = true, symmetric = true, rigid_body_modes = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const Number lambda = point.coefficient[0], mu = point.coefficient[1];
    Number divergence = point.gradient[0][0];
    for (int d = 1; d < dim; ++d)
      divergence += point.gradient[d][d];
    for (int c = 0; c < dim; ++c) {
      for (int d = 0; d < dim; ++d)
        point.test_gradient[c][d] = mu * (point.gradient[c][d] + point.gradient[d][c]);
      point.test_gradient[c][c] += lambda * divergence;
    }
  }
};

/// σ = μ (∇u + ∇uᵀ) - p I, tested against ∇v, and -div u - p / λ against q. The coefficients are μ
/// and, if it is `compressible`, λ.
template <int dim, typename Number, bool compressible>
struct WithPressure
{
  static constexpr int n_components = dim + 1, n_coefficients = compressible ? 2 : 1;
  static constexpr bool reads_value = true, tests_value = true;
  static constexpr bool reads_gradient = true, tests_gradient = true;
  static constexpr bool linear = true, symmetric = true;
  static constexpr bool saddle_point = true, rigid_body_modes = true;
  static constexpr unsigned int skipped_gradients = 1U << dim;
  static constexpr unsigned int skipped_values = skipped_gradients - 1;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const Number mu = point.coefficient[0], pressure = point.value[dim];
    for (int c = 0; c < dim; ++c) {
      for (int d = 0; d < dim; ++d)
        point.test_gradient[c][d] = mu * (point.gradient[c][d] + point.gradient[d][c]);
      point.test_gradient[c][c] -= pressure;
      point.test_value[dim] -= point.gradient[c][c];
    }
    if constexpr (compressible)
      point.test_value[dim] -= pressure / point.coefficient[1];
  }
};

template <int dim, typename Number>
struct Stokes : WithPressure<dim, Number, false>
{
};

template <int dim, typename Number>
struct MixedElasticity : WithPressure<dim, Number, true>
{
};

/// a ∇u·∇v + (b·∇u) v
template <int dim, typename Number>
struct ConvectionDiffusion
{
  static constexpr int n_components = 1, n_coefficients = 1 + dim;
  static constexpr bool reads_value = false, tests_value = true;
  static constexpr bool reads_gradient = true, tests_gradient = true;
  static constexpr bool linear = true, symmetric = false;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int d = 0; d < dim; ++d) {
      point.test_gradient[0][d] = point.coefficient[0] * point.gradient[0][d];
      point.test_value[0] += point.coefficient[1 + d] * point.gradient[0][d];
    }
  }
};

/// f v, or f·∇v, for given f.
template <int dim, bool flux>
struct GivenData
{
  static constexpr int n_components = 1, n_coefficients = flux ? dim : 1;
  static constexpr bool reads_value = false, reads_gradient = false;
  static constexpr bool tests_value = !flux, tests_gradient = flux;
  static constexpr bool linear = false, symmetric = false;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int k = 0; k < n_coefficients; ++k)
      (flux ? point.test_gradient[0][k] : point.test_value[0]) = point.coefficient[k];
  }
};

template <int dim, typename Number>
struct Source : GivenData<dim, false>
{
};

template <int dim, typename Number>
struct Flux : GivenData<dim, true>
{
};
} // namespace lobatto::physics
