#pragma once

// Point functions as a user writes them.

/// ∫ a ∇u·∇v + (b·∇u) v. The coefficients are a, then b.
template <int dim, typename Number>
struct Advection
{
  static constexpr int n_components = 1, n_coefficients = 1 + dim;
  static constexpr bool reads_value = false, reads_gradient = true;
  static constexpr bool tests_value = true, tests_gradient = true;
  static constexpr bool linear = true, symmetric = false;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int d = 0; d < dim; ++d) {
      point.test_gradient[0][d] = point.coefficient[0] * point.gradient[0][d];
      point.test_value[0] = point.test_value[0] + point.coefficient[1 + d] * point.gradient[0][d];
    }
  }
};

/// ∫ a ∇u·∇v + u₀ ∂v₁/∂x + (2 u₁ + u₀) v₀ + u₁ v₁: two components, coupled without symmetry.
template <int dim, typename Number>
struct Coupled
{
  static constexpr int n_components = 2, n_coefficients = 1;
  static constexpr bool reads_value = true, reads_gradient = true;
  static constexpr bool tests_value = true, tests_gradient = true;
  static constexpr bool linear = true, symmetric = false;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int c = 0; c < 2; ++c)
      for (int d = 0; d < dim; ++d)
        point.test_gradient[c][d] = point.coefficient[0] * point.gradient[c][d];
    point.test_gradient[1][0] = point.test_gradient[1][0] + point.value[0];
    point.test_value[0] = 2 * point.value[1] + point.value[0];
    point.test_value[1] = point.value[1];
  }
};

/// ∫ a ∇u·∇v + c u v, which says so.
template <int dim, typename Number>
struct OwnHelmholtz
{
  static constexpr int n_components = 1, n_coefficients = 2;
  static constexpr bool reads_value = true, reads_gradient = true;
  static constexpr bool tests_value = true, tests_gradient = true;
  static constexpr bool linear = true, symmetric = true, scalar_diffusion_reaction = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int d = 0; d < dim; ++d)
      point.test_gradient[0][d] = point.gradient[0][d] * point.coefficient[0];
    point.test_value[0] = point.value[0] * point.coefficient[1];
  }
};

/// It says the same, but cuts its second coefficient off.
template <int dim, typename Number>
struct FalseHelmholtz : OwnHelmholtz<dim, Number>
{
  template <typename Point>
  static void evaluate(Point &point)
  {
    point.coefficient[1] = fmin(point.coefficient[1], Number(1e6));
    OwnHelmholtz<dim, Number>::evaluate(point);
  }
};

/// ∫ λ div u div v + 2μ ε(u) : ε(v). The coefficients are λ, then μ.
template <int dim, typename Number>
struct OwnElasticity
{
  static constexpr int n_components = dim, n_coefficients = 2;
  static constexpr bool reads_value = false, reads_gradient = true;
  static constexpr bool tests_value = false, tests_gradient = true;
  static constexpr bool linear = true, symmetric = true, rigid_body_modes = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int c = 0; c < dim; ++c)
      for (int d = 0; d < dim; ++d) {
        point.test_gradient[c][d] +=
            point.coefficient[1] * (point.gradient[c][d] + point.gradient[d][c]);
        point.test_gradient[c][c] += point.coefficient[0] * point.gradient[d][d];
      }
  }
};

/// ∫ a ∇u·∇v / √(1 + |∇u|²) + r(u) v, where r calls every function that physics may use.
template <int dim, typename Number>
struct Nonlinear
{
  static constexpr int n_components = 1, n_coefficients = 1;
  static constexpr bool reads_value = true, reads_gradient = true;
  static constexpr bool tests_value = true, tests_gradient = true;
  static constexpr bool linear = false, symmetric = false;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const Number u = point.value[0];
    const Number positive = 1 + u * u;
    Number area = 1 + point.gradient[0][0] * point.gradient[0][0];
    for (int d = 1; d < dim; ++d)
      area = area + point.gradient[0][d] * point.gradient[0][d];
    for (int d = 0; d < dim; ++d)
      point.test_gradient[0][d] = point.coefficient[0] * point.gradient[0][d] / sqrt(area);
    point.test_value[0] = exp(-u) + log(positive) + pow(positive, 0.5 * u) + sin(u) * cos(u) +
                          tanh(u) + fabs(u) + fmin(u, u * u) - fmax(u, 1 - u) / 2;
  }
};
