#pragma once

/// ∫ a ∇u·∇v + (b·∇u) v. The coefficients are a, then b.
template <int dim, typename Number>
struct Transport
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
      point.test_value[0] += point.coefficient[1 + d] * point.gradient[0][d];
    }
  }
};

/// ∫ div u div v
template <int dim, typename Number>
struct Divergence
{
  static constexpr int n_components = dim, n_coefficients = 0;
  static constexpr bool reads_value = false, reads_gradient = true;
  static constexpr bool tests_value = false, tests_gradient = true;
  static constexpr bool linear = true, symmetric = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    for (int c = 0; c < dim; ++c)
      for (int d = 0; d < dim; ++d)
        point.test_gradient[c][c] += point.gradient[d][d];
  }
};

/// ∫ r(u) v. Each function has its own weight in r, so that none can stand in for another.
template <int dim, typename Number>
struct Reaction
{
  static constexpr int n_components = 1, n_coefficients = 1;
  static constexpr bool reads_value = true, reads_gradient = false;
  static constexpr bool tests_value = true, tests_gradient = false;
  static constexpr bool linear = false, symmetric = false;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const Number u = point.value[0], c = point.coefficient[0];
    Number r = sqrt(u) + 2 * exp(u) + 3 * log(u) + 4 * pow(u, c) + 5 * sin(u) + 6 * cos(u);
    r += 7 * tanh(u) + 8 * fabs(-u) + 9 * fmin(u, c) + 10 * fmax(u, Number(0.5));
    r -= (u - 0.25) / c;
    r *= u;
    r /= c;
    point.test_value[0] = r;
  }
};
