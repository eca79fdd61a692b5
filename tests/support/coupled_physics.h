#pragma once

// Point functions across fields. tests/coupled has each again, in deal.II's terms.

template <int components, bool is_symmetric>
struct WithAllChannels
{
  static constexpr int n_components = components;
  static constexpr bool reads_value = true, tests_value = true;
  static constexpr bool reads_gradient = true, tests_gradient = true;
  static constexpr bool linear = true, symmetric = is_symmetric;
};

/// Three fields, in which each component depends on the value and the gradient of the next.
template <int dim, typename Number>
struct Carousel : WithAllChannels<dim + 2, false>
{
  static constexpr int n_coefficients = 1;
  static constexpr bool reads_position = true, reads_time = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int c = 0; c < dim + 2; ++c) {
      const int next = (c + 1) % (dim + 2);
      point.test_value[c] = point.coefficient[0] * point.value[c] + point.gradient[next][0];
      for (int d = 0; d < dim; ++d)
        point.test_gradient[c][d] =
            (c + 1) * point.gradient[c][d] + (point.position[d] + point.time) * point.value[next];
    }
  }
};

/// ∇u : ∇v + ∇p·v + q div u + δ ∇p·∇q: other signs than `Stokes`, and stable for any pair.
template <int dim, typename Number>
struct StabilisedStokes : WithAllChannels<dim + 1, false>
{
  static constexpr int n_coefficients = 1;
  static constexpr bool saddle_point = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int c = 0; c < dim; ++c) {
      for (int d = 0; d < dim; ++d)
        point.test_gradient[c][d] = point.gradient[c][d];
      point.test_value[c] = point.gradient[dim][c];
      point.test_value[dim] += point.gradient[c][c];
      point.test_gradient[dim][c] = point.coefficient[0] * point.gradient[dim][c];
    }
  }
};

/// A saddle point that does not say so.
template <int dim, typename Number>
struct SecretStokes : WithAllChannels<dim + 1, true>
{
  static constexpr int n_coefficients = 0;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int c = 0; c < dim; ++c) {
      point.test_gradient[c][c] = point.gradient[c][c] - point.value[dim];
      point.test_value[dim] -= point.gradient[c][c];
    }
  }
};
