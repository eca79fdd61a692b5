#pragma once

// Point functions on faces. Each gives the same whichever side is the inside.

/// Linear, not symmetric, and of all that such a function can see. It leaves out y, along which
/// meshes may be periodic.
template <int dim, typename Number>
struct Tangle
{
  static constexpr int n_components = 2, n_coefficients = 1;
  static constexpr bool reads_value = true, reads_gradient = true;
  static constexpr bool tests_value = true, tests_gradient = true;
  static constexpr bool linear = true, symmetric = false;
  static constexpr bool on_faces = true, reads_position = true, reads_time = true;

  template <typename Point, typename Own, typename Other>
  static void test(const Point &point, Own &own, const Other &other, const int sign)
  {
    for (int c = 0; c < 2; ++c) {
      own.test_value[c] =
          own.inverse_width * own.value[c] - other.coefficient[0] * other.value[1 - c];
      for (int d = 0; d < dim; ++d) {
        own.test_value[c] += sign * point.normal[d] * (c + 1) * other.gradient[c][d];
        own.test_gradient[c][d] =
            point.position[d == 1 ? 0 : d] * own.coefficient[0] * other.value[c] +
            point.time * own.gradient[1 - c][d];
      }
    }
  }

  template <typename Point>
  static void evaluate(Point &point)
  {
    test(point, point, point.outside, 1);
    test(point, point.outside, point, -1);
  }
};

/// Scalar, and nonlinear in values and gradients.
template <int dim, typename Number>
struct Limiter
{
  static constexpr int n_components = 1, n_coefficients = 1;
  static constexpr bool reads_value = true, reads_gradient = true;
  static constexpr bool tests_value = true, tests_gradient = false;
  static constexpr bool linear = false, symmetric = false, on_faces = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    Number slopes = 0;
    for (int d = 0; d < dim; ++d)
      slopes += point.gradient[0][d] + point.outside.gradient[0][d];
    const Number flux = (point.coefficient[0] + point.outside.coefficient[0]) *
                        sin(point.value[0] - point.outside.value[0]) * (2 + cos(slopes / 256));
    point.test_value[0] = flux;
    point.outside.test_value[0] = -flux;
  }
};
