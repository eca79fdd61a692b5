#pragma once

/// ν ∇u : ∇v + (u·∇) u · v - p div v - q div u. The one coefficient is ν.
template <int dim, typename Number>
struct NavierStokes
{
  static constexpr int n_components = dim + 1, n_coefficients = 1;
  static constexpr bool reads_value = true, tests_value = true;
  static constexpr bool reads_gradient = true, tests_gradient = true;
  static constexpr bool linear = false, symmetric = false;
  // Multigrid needs to know that component dim is a pressure. Its gradient takes no part.
  static constexpr bool saddle_point = true;
  static constexpr unsigned int skipped_gradients = 1U << dim;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int c = 0; c < dim; ++c) {
      for (int d = 0; d < dim; ++d) {
        point.test_gradient[c][d] = point.coefficient[0] * point.gradient[c][d];
        point.test_value[c] += point.value[d] * point.gradient[c][d];
      }
      point.test_gradient[c][c] -= point.value[dim];
      point.test_value[dim] -= point.gradient[c][c];
    }
  }
};
