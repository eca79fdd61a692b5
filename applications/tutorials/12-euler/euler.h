#pragma once

// Euler's equations, ∂u/∂t + div F(u) = 0. The point functions give terms of ∂u/∂t.

// This file is compiled for the CPU and the GPU, so it includes no other header than this.
#include <lobatto/point_tensors.h>

/// An ideal gas with γ = 1.4, from its state: the density, the momentum and the energy.
template <int dim, typename Number>
struct Gas
{
  using Direction = lobatto::PointVector<dim, Number>;
  using State = lobatto::PointVector<dim + 2, Number>;

  explicit Gas(const Number *values)
      : state(values), volume(1 / state[0]), velocity(volume * Direction(values + 1)),
        pressure(Number(0.4) * (state[dim + 1] - dot(velocity, Direction(values + 1)) / 2))
  {
  }

  /// F(u) n
  State flux(const Direction &n) const
  {
    const Number speed = dot(velocity, n);
    State result = speed * state;
    for (int d = 0; d < dim; ++d)
      result[1 + d] += pressure * n[d];
    result[dim + 1] += pressure * speed;
    return result;
  }

  Number speed_of_sound() const { return sqrt(Number(1.4) * pressure * volume); }

  State state;
  Number volume;
  Direction velocity;
  Number pressure;
};

template <int dim>
struct EulerTraits
{
  static constexpr int n_components = dim + 2, n_coefficients = 0;
  static constexpr bool reads_value = true, reads_gradient = false;
  static constexpr bool linear = false, symmetric = false;
};

/// F(u) : ∇v
template <int dim, typename Number>
struct EulerCells : EulerTraits<dim>
{
  static constexpr bool tests_value = false, tests_gradient = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const Gas<dim, Number> gas(point.value);
    for (int d = 0; d < dim; ++d) {
      const auto flux = gas.flux(lobatto::PointMatrix<dim, Number>::identity()[d]);
      for (int c = 0; c < dim + 2; ++c)
        point.test_gradient[c][d] = flux[c];
    }
  }
};

/// What leaves the inside enters the outside, by the flux of Harten, Lax and van Leer.
template <int dim, typename Number>
struct EulerFaces : EulerTraits<dim>
{
  static constexpr bool tests_value = true, tests_gradient = false, on_faces = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const Gas<dim, Number> in(point.value), out(point.outside.value);
    const lobatto::PointVector<dim, Number> n(point.normal);
    const Number drift = dot(in.velocity + out.velocity, n) / 2;
    const Number sound = fmax(in.speed_of_sound(), out.speed_of_sound());
    // The fastest waves that run outward and inward.
    const Number forth = fmax(sound + drift, Number(0)), back = fmax(sound - drift, Number(0));
    const auto flux =
        (forth * in.flux(n) + back * out.flux(n) + forth * back * (in.state - out.state)) /
        (forth + back);
    (-flux).store(point.test_value);
    flux.store(point.outside.test_value);
  }
};

/// For a mesh that is not periodic: a boundary through which the gas leaves freely.
template <int dim, typename Number>
struct EulerOutflow : EulerTraits<dim>
{
  static constexpr bool tests_value = true, tests_gradient = false, on_boundary = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const lobatto::PointVector<dim, Number> n(point.normal);
    (-Gas<dim, Number>(point.value).flux(n)).store(point.test_value);
  }
};
