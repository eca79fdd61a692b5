#pragma once

// Point functions that use all that a user's may. tests/nonlinear has each again, in deal.II's
// terms.

#include <lobatto/point_tensors.h>

template <int components, bool values, bool gradients>
struct NonlinearTraits
{
  static constexpr int n_components = components;
  static constexpr bool reads_value = values, tests_value = values;
  static constexpr bool reads_gradient = gradients, tests_gradient = gradients;
  static constexpr bool linear = false, symmetric = true;
};

/// Each function and operator, with a coefficient as its weight.
template <int dim, typename Number>
struct Catalogue : NonlinearTraits<1, true, true>
{
  static constexpr int n_coefficients = 26;
  static constexpr bool symmetric = false, reads_position = true, reads_time = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const Number u = point.value[0], p = 1 + u * u, x = point.position[dim - 1];
    Number assigned = u;
    assigned += p;
    assigned *= u;
    assigned -= 0.5;
    assigned /= p;
    const Number terms[] = {sqrt(p),
                            exp(u),
                            log(p),
                            pow(p, u),
                            pow(u, 3),
                            pow(2., u),
                            sin(u),
                            cos(u),
                            tanh(u),
                            fabs(u),
                            fmin(u, -u / 2),
                            fmax(0, u),
                            -u / p,
                            assigned,
                            select(u < 0, u, 2 * u),
                            select(u <= 0, 3 * u, 0),
                            select(0 > u, 1, 2) * u / 3,
                            select(p >= 1, p, u),
                            select(p == 1 + u * u, u, p),
                            select(p != 0, p, u),
                            select(u > 0 && p > 0, u, -p + 1),
                            select(!(u > 0) || p < 0, u, 0.25 * u),
                            x * p,
                            point.time * p};
    for (int k = 0; k < 24; ++k)
      point.test_value[0] += point.coefficient[k] * terms[k];
    const lobatto::PointVector<dim, Number> g(point.gradient[0]);
    const Number square = dot(g, g);
    ((point.coefficient[24] * sqrt(square) + point.coefficient[25] * pow(square, 0.75)) * g)
        .store(point.test_gradient[0]);
  }
};

/// The same for tensors.
template <int dim, typename Number>
struct TensorCatalogue : NonlinearTraits<dim, true, true>
{
  static constexpr int n_coefficients = 9;
  static constexpr bool symmetric = false;

  template <typename Point>
  static void evaluate(Point &point)
  {
    using Matrix = lobatto::PointMatrix<dim, Number>;
    const lobatto::PointVector<dim, Number> u(point.value);
    const Matrix one = Matrix::identity(), G(point.gradient), F = 3 * one + G / 10;
    const Number *w = point.coefficient;
    const Matrix flux = w[0] * (F * transpose(G)) + w[1] * inverse(F) + cofactor(F) * w[2] +
                        w[3] * determinant(F) * one - w[4] * trace(F) * -G +
                        w[5] * dot(F, G) * symmetrize(G) + w[6] * outer_product(u, G[0]);
    flux.store(point.test_gradient);
    (w[7] * (G * u) - (u * dot(u, u) + -u / 2) * w[8]).store(point.test_value);
  }
};

/// C : ∇u for a tensor of rank 4.
template <int dim, typename Number>
struct FullTangent : NonlinearTraits<dim, false, true>
{
  static constexpr int n_coefficients = dim * dim * dim * dim;
  static constexpr bool linear = true, rigid_body_modes = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    using Matrix = lobatto::PointMatrix<dim, Number>;
    for (int i = 0; i < dim * dim; ++i)
      point.test_gradient[i / dim][i % dim] =
          dot(Matrix(point.coefficient + i * dim * dim), Matrix(point.gradient));
  }
};

/// Von Mises plasticity with all moduli 1, by the radial return. The coefficient is the first yield
/// stress; the state is the plastic strain, then its accumulated norm.
template <int dim, typename Number>
struct Plasticity : NonlinearTraits<dim, false, true>
{
  static constexpr int n_coefficients = 1, n_states = dim * dim + 1;
  static constexpr bool rigid_body_modes = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    using Matrix = lobatto::PointMatrix<dim, Number>;
    const Matrix strain = symmetrize(Matrix(point.gradient)), plastic(point.state);
    const Matrix swelling = trace(strain) / dim * Matrix::identity();
    const Matrix trial = 2 * (strain - swelling - plastic);
    const Number norm = sqrt(dot(trial, trial));
    const Number excess = norm - point.coefficient[0] - point.state[dim * dim];
    const Number share = select(excess > 0, excess / (3 * norm), 0);
    (dim * swelling + (1 - 2 * share) * trial).store(point.test_gradient);
    (plastic + share * trial).store(point.new_state);
    point.new_state[dim * dim] += share * norm;
  }
};

/// Exists in the plane alone: ∫ u_x² v_y.
template <int dim, typename Number>
struct InPlane;

template <typename Number>
struct InPlane<2, Number> : NonlinearTraits<1, false, true>
{
  static constexpr int n_coefficients = 0;
  static constexpr bool symmetric = false;

  template <typename Point>
  static void evaluate(Point &point)
  {
    point.test_gradient[0][1] = point.gradient[0][0] * point.gradient[0][0];
  }
};

/// σ ((2 + u)⁴ - (1 + t + x)⁴) on the boundary.
template <int dim, typename Number>
struct Radiation : NonlinearTraits<1, true, false>
{
  static constexpr int n_coefficients = 1;
  static constexpr bool on_boundary = true, reads_position = true, reads_time = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    point.test_value[0] = point.coefficient[0] *
                          (pow(2 + point.value[0], 4) - pow(1 + point.time + point.position[0], 4));
  }
};

/// A pressure on the deformed boundary.
template <int dim, typename Number>
struct FollowerPressure : NonlinearTraits<dim, false, true>
{
  static constexpr int n_coefficients = 1;
  static constexpr bool tests_value = true, tests_gradient = false;
  static constexpr bool symmetric = false, on_boundary = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    using Matrix = lobatto::PointMatrix<dim, Number>;
    const lobatto::PointVector<dim, Number> normal(point.normal);
    (point.coefficient[0] * cofactor(Matrix::identity() + Matrix(point.gradient)) * normal)
        .store(point.test_value);
  }
};

/// Linear: u max(0, -b·n) v + ∇u·∇v along the boundary.
template <int dim, typename Number>
struct InflowWithSkin : NonlinearTraits<1, true, true>
{
  static constexpr int n_coefficients = dim;
  static constexpr bool linear = true, on_boundary = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    using Row = lobatto::PointVector<dim, Number>;
    point.test_value[0] = fmax(0, -dot(Row(point.coefficient), Row(point.normal))) * point.value[0];
    Row(point.gradient[0]).store(point.test_gradient[0]);
  }
};

/// Reads no field: n_x v on the boundary.
template <int dim, typename Number>
struct GivenFlux : NonlinearTraits<1, false, false>
{
  static constexpr int n_coefficients = 0;
  static constexpr bool tests_value = true, on_boundary = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    point.test_value[0] = point.normal[0];
  }
};

template <typename Number>
struct ClampAndSwap
{
  static void evaluate(Number &a, const Number &limit, Number &b, const Number shift)
  {
    const Number clamped = select(fabs(a) > limit, limit, a);
    a = exp(b) + shift;
    b = clamped;
  }
};

/// Stands for a dual number. The calls below compile only if no overload takes their constants for
/// integers, which the emulated tests try with the GPU's compiler too.
struct NeverFromInteger
{
  NeverFromInteger(double /*value*/) {}
  NeverFromInteger(int) = delete;
  friend NeverFromInteger pow(const NeverFromInteger &a, const NeverFromInteger & /*b*/)
  {
    return a;
  }
  friend NeverFromInteger fmin(const NeverFromInteger &a, const NeverFromInteger & /*b*/)
  {
    return a;
  }
  friend NeverFromInteger fmax(const NeverFromInteger &a, const NeverFromInteger & /*b*/)
  {
    return a;
  }
};

inline NeverFromInteger with_fractions(const NeverFromInteger &x)
{
  return fmax(0.5, fmin(pow(pow(0.5, x), 0.75), 0.5F));
}
