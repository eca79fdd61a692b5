#pragma once

// A material that stiffens with the gradient: its flux is (1 + |∇u|²) ∇u. This file is compiled for
// the CPU and the GPU, so it includes nothing.

/// The flux, tested against ∇v.
template <int dim, typename Number>
struct Stiffening
{
  static constexpr int n_components = 1, n_coefficients = 0;
  static constexpr bool reads_value = false, tests_value = false;
  static constexpr bool reads_gradient = true, tests_gradient = true;
  static constexpr bool linear = false, symmetric = false;

  template <typename Point>
  static void evaluate(Point &point)
  {
    Number stiffness = 1;
    for (int d = 0; d < dim; ++d)
      stiffness += point.gradient[0][d] * point.gradient[0][d];
    for (int d = 0; d < dim; ++d)
      point.test_gradient[0][d] = stiffness * point.gradient[0][d];
  }
};

/// Its derivative in the direction w, (1 + |g|²) ∇w + 2 (g·∇w) g. The coefficient is g = ∇u.
template <int dim, typename Number>
struct StiffeningJacobian
{
  static constexpr int n_components = 1, n_coefficients = dim;
  static constexpr bool reads_value = false, tests_value = false;
  static constexpr bool reads_gradient = true, tests_gradient = true;
  static constexpr bool linear = true, symmetric = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const Number *g = point.coefficient;
    Number stiffness = 1;
    Number along_g = 0;
    for (int d = 0; d < dim; ++d) {
      stiffness += g[d] * g[d];
      along_g += g[d] * point.gradient[0][d];
    }
    for (int d = 0; d < dim; ++d)
      point.test_gradient[0][d] = stiffness * point.gradient[0][d] + 2 * along_g * g[d];
  }
};
