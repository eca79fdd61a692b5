#pragma once

/// The force f = -div P that holds a neo-Hookean body in the plane at the displacement
/// t (0.1, 0.3) sin(πx), tested against v. The coefficients are λ, then μ.
template <int dim, typename Number>
struct BendingForce
{
  static constexpr int n_components = 2, n_coefficients = 2;
  static constexpr bool reads_value = false, tests_value = true;
  static constexpr bool reads_gradient = false, tests_gradient = false;
  static constexpr bool linear = false, symmetric = false;
  static constexpr bool reads_position = true, reads_time = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const Number lambda = point.coefficient[0], mu = point.coefficient[1];
    const Number pi = 3.14159265358979323846, angle = pi * point.position[0];
    const Number stretch = 1 + point.time * pi * cos(angle) / 10;
    const Number stiffness = mu + (mu + lambda * (1 - log(stretch))) / (stretch * stretch);
    const Number curvature = point.time * pi * pi * sin(angle) / 10;
    point.test_value[0] = stiffness * curvature;
    point.test_value[1] = 3 * mu * curvature;
  }
};
