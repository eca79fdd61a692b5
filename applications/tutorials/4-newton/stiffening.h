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
  // Its derivative is symmetric, so CG and multigrid can take that.
  static constexpr bool linear = false, symmetric = true;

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
