#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// What a kernel is told of an element's shape. J[e][d] is ∂x_e/∂ξ_d.
enum class Geometry {
  /// The diagonal of J.
  cartesian,
  /// The columns of J.
  affine,
  /// The vectors c_m of x = c_0 + Σ c_m ξ^m, for the nonzero m in {0, 1}^dim; bit d of m is m_d.
  multilinear,
  /// The columns of J at each point.
  curved,
  /// At each point the lower triangle of det J · J⁻¹J⁻ᵀ, then det J if values are tested. Enough
  /// for a flux that is a multiple of the gradient, and a third fewer bytes than `curved`.
  metric,
  /// det J at each point, for physics without gradients.
  measure,
  /// The coefficients of a curved cell's map in powers of ξ - 1/2: [z][y][x][coordinate]. For a GPU
  /// in 3D.
  polynomial,
  /// A class of cells only: affine, with edges at right angles. Physics that is the same in all
  /// directions is told that it is `cartesian`.
  box
};

LOBATTO_INLINE constexpr bool is_box(const Geometry shape)
{
  return shape == Geometry::cartesian || shape == Geometry::box;
}

template <typename T>
LOBATTO_INLINE T reciprocal(const T x)
{
  return 1 / x;
}

#ifdef __CUDACC_RTC__
// One step of third order brings the hardware's 20 bits to round-off, without division's slow path.
LOBATTO_INLINE double reciprocal(const double x)
{
  double y;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double error = fma(-x, y, 1.);
  return fma(y, fma(error, error, error), y);
}

LOBATTO_INLINE float reciprocal(const float x)
{
  float y;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}
#endif

/// Sets `adjugate[d]` to det J times row d of J⁻¹, and returns det J.
template <int dim, typename T>
LOBATTO_INLINE T adjugate_of(const T (&columns)[dim][dim], T (&adjugate)[dim][dim])
{
  if constexpr (dim == 1)
    adjugate[0][0] = 1;
  else if constexpr (dim == 2) {
    adjugate[0][0] = columns[1][1];
    adjugate[0][1] = -columns[1][0];
    adjugate[1][0] = -columns[0][1];
    adjugate[1][1] = columns[0][0];
  } else
    for (int d = 0; d < 3; ++d)
      for (int e = 0; e < 3; ++e)
        adjugate[d][e] = columns[(d + 1) % 3][(e + 1) % 3] * columns[(d + 2) % 3][(e + 2) % 3] -
                         columns[(d + 1) % 3][(e + 2) % 3] * columns[(d + 2) % 3][(e + 1) % 3];
  T determinant = columns[0][0] * adjugate[0][0];
  for (int e = 1; e < dim; ++e)
    determinant += columns[0][e] * adjugate[0][e];
  return determinant;
}

/// The map from the reference element, at one point after the other. `T` is a number, or a pack of
/// them for several elements. Call `enter_line` for each line along x, then `enter_point`.
template <Geometry kind, int dim, typename T>
class Frame
{
public:
  LOBATTO_INLINE Frame(const T *element_data, const int n_points)
      : data(element_data), n_points(n_points)
  {
    if constexpr (kind == Geometry::cartesian) {
      det = 1;
      for (int d = 0; d < dim; ++d) {
        det *= data[d];
        adjugate[d][d] = 1;
        for (int e = 0; e < dim; ++e)
          if (e != d)
            adjugate[d][d] *= data[e];
      }
      inverse_det = reciprocal(det);
    } else if constexpr (kind == Geometry::affine)
      load_columns(0, 1);
  }

  template <typename Number>
  LOBATTO_INLINE void enter_line([[maybe_unused]] const Number y, [[maybe_unused]] const Number z)
  {
    if constexpr (kind == Geometry::multilinear)
      for (int e = 0; e < dim; ++e) {
        const T *c = data + e;
        if constexpr (dim == 3) {
          slope[1][e] = c[6] + z * c[18];
          slope[2][e] = c[12] + y * c[18];
          start[0][e] = c[0] + z * c[12] + y * slope[1][e];
          start[1][e] = c[3] + z * c[15];
          start[2][e] = c[9] + y * c[15];
        } else if constexpr (dim == 2) {
          slope[1][e] = c[4];
          start[0][e] = c[0] + y * c[4];
          start[1][e] = c[2];
        } else
          start[0][e] = c[0];
      }
  }

  template <typename Number>
  LOBATTO_INLINE void enter_point([[maybe_unused]] const Number x, const int stored_point)
  {
    point = stored_point;
    if constexpr (kind == Geometry::curved)
      load_columns(point, n_points);
    else if constexpr (kind == Geometry::multilinear) {
      T columns[dim][dim];
      for (int e = 0; e < dim; ++e) {
        columns[0][e] = start[0][e];
        for (int d = 1; d < dim; ++d)
          columns[d][e] = start[d][e] + x * slope[d][e];
      }
      invert(columns);
    }
  }

  LOBATTO_INLINE T determinant() const
  {
    if constexpr (kind == Geometry::metric)
      return data[dim * (dim + 1) / 2 * n_points + point];
    else if constexpr (kind == Geometry::measure)
      return data[point];
    else
      return det;
  }

  /// gradient ← J⁻ᵀ gradient. `metric` leaves this factor to `to_reference`.
  LOBATTO_INLINE void to_physical([[maybe_unused]] T *gradient) const
  {
    if constexpr (kind == Geometry::cartesian)
      for (int d = 0; d < dim; ++d)
        gradient[d] *= adjugate[d][d] * inverse_det;
    else if constexpr (kind != Geometry::metric && kind != Geometry::measure) {
      multiply_transposed(gradient);
      for (int e = 0; e < dim; ++e)
        gradient[e] *= inverse_det;
    }
  }

  /// flux ← weight · det J · J⁻¹ flux
  LOBATTO_INLINE void to_reference([[maybe_unused]] T *flux, [[maybe_unused]] const T weight) const
  {
    if constexpr (kind == Geometry::cartesian)
      for (int d = 0; d < dim; ++d)
        flux[d] *= adjugate[d][d] * weight;
    else if constexpr (kind != Geometry::measure) {
      T result[dim];
      for (int d = 0; d < dim; ++d) {
        result[d] = entry(d, 0) * flux[0];
        for (int e = 1; e < dim; ++e)
          result[d] += entry(d, e) * flux[e];
      }
      for (int d = 0; d < dim; ++d)
        flux[d] = result[d] * weight;
    }
  }

  /// gradient ← factor · det J · J⁻¹J⁻ᵀ gradient
  LOBATTO_INLINE void diffuse(T *gradient, const T factor) const
  {
    if constexpr (kind == Geometry::cartesian)
      for (int d = 0; d < dim; ++d)
        gradient[d] *= adjugate[d][d] * adjugate[d][d] * inverse_det * factor;
    else if constexpr (kind == Geometry::metric)
      to_reference(gradient, factor);
    else if constexpr (kind != Geometry::measure) {
      multiply_transposed(gradient);
      to_reference(gradient, factor * inverse_det);
    }
  }

protected:
  LOBATTO_INLINE void invert(const T (&columns)[dim][dim])
  {
    det = adjugate_of(columns, adjugate);
    inverse_det = reciprocal(det);
  }

  // Along a line, column d of a multilinear J is start[d] + x slope[d].
  T start[dim][dim], slope[dim][dim];
  T adjugate[dim][dim], det, inverse_det;

private:
  LOBATTO_INLINE void multiply_transposed(T *gradient) const
  {
    T result[dim];
    for (int e = 0; e < dim; ++e) {
      result[e] = adjugate[0][e] * gradient[0];
      for (int d = 1; d < dim; ++d)
        result[e] += adjugate[d][e] * gradient[d];
    }
    for (int e = 0; e < dim; ++e)
      gradient[e] = result[e];
  }

  LOBATTO_INLINE T entry(const int d, const int e) const
  {
    if constexpr (kind == Geometry::metric)
      return data[(d > e ? d * (d + 1) / 2 + e : e * (e + 1) / 2 + d) * n_points + point];
    else
      return adjugate[d][e];
  }

  LOBATTO_INLINE void load_columns(const int offset, const int stride)
  {
    T columns[dim][dim];
    for (int d = 0; d < dim; ++d)
      for (int e = 0; e < dim; ++e)
        columns[d][e] = data[(d * dim + e) * stride + offset];
    invert(columns);
  }

  const T *data;
  int n_points;
  int point = 0;
};
} // namespace lobatto::internal
