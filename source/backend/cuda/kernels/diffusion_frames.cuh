#pragma once

// Scalar diffusion needs only the metric of a map, which on straight cells takes half the
// arithmetic of J⁻¹. These frames read the same numbers as `Frame`, and offer `diffuse` and
// `determinant` alone.

#include "backend/portable/geometry.h"

namespace lobatto::internal
{
/// Shorter lines do not repay the set-up.
constexpr int min_points_for_diffusion_frame = 3;

template <int dim, typename T>
LOBATTO_INLINE T dot_of(const T (&a)[dim], const T (&b)[dim])
{
  T sum = a[0] * b[0];
  for (int e = 1; e < dim; ++e)
    sum += a[e] * b[e];
  return sum;
}

template <Geometry kind, int dim, typename T>
class DiffusionFrame : public Frame<kind, dim, T>
{
public:
  LOBATTO_INLINE DiffusionFrame(const T *data, const int n_points)
      : Frame<kind, dim, T>(data, n_points)
  {
  }
};

template <int dim, typename T>
class DiffusionFrame<Geometry::affine, dim, T> : public Frame<Geometry::affine, dim, T>
{
public:
  LOBATTO_INLINE DiffusionFrame(const T *data, const int n_points)
      : Frame<Geometry::affine, dim, T>(data, n_points)
  {
    for (int d = 0; d < dim; ++d) {
      // Scaled first, since the adjugate's square may be out of range.
      T row[dim];
      for (int e = 0; e < dim; ++e)
        row[e] = this->adjugate[d][e] * this->inverse_det;
      for (int e = 0; e <= d; ++e)
        metric[d][e] = metric[e][d] = dot_of(row, this->adjugate[e]);
    }
  }

  LOBATTO_INLINE void diffuse(T *gradient, const T factor) const
  {
    T scaled[dim];
    for (int d = 0; d < dim; ++d)
      scaled[d] = factor * gradient[d];
    for (int d = 0; d < dim; ++d)
      gradient[d] = dot_of(metric[d], scaled);
  }

private:
  T metric[dim][dim];
};

/// JᵀJ = L diag(g, S) Lᵀ, by one step of elimination. Along a line the first column of J is
/// constant and the others are linear, so g is constant, L linear, and S and det J are quadratic.
template <typename T>
class DiffusionFrame<Geometry::multilinear, 3, T> : Frame<Geometry::multilinear, 3, T>
{
  using Columns = Frame<Geometry::multilinear, 3, T>;

public:
  LOBATTO_INLINE DiffusionFrame(const T *data, const int n_points) : Columns(data, n_points) {}

  template <typename Number>
  LOBATTO_INLINE void enter_line(const Number y, const Number z)
  {
    Columns::enter_line(y, z);
    const T(&first)[3] = this->start[0];
    g = dot_of(first, first);
    const T inverse_g = reciprocal(g);
    const T scaled[3] = {inverse_g * first[0], inverse_g * first[1], inverse_g * first[2]};

    // [column - 1][power of x]: what is left of the other columns, across the first.
    T rest[2][2][3];
    for (int d = 0; d < 2; ++d)
      for (int k = 0; k < 2; ++k) {
        const T(&part)[3] = k == 0 ? this->start[1 + d] : this->slope[1 + d];
        lower[d][k] = dot_of(scaled, part);
        for (int e = 0; e < 3; ++e)
          rest[d][k][e] = part[e] - lower[d][k] * first[e];
      }
    T turned[2][3];
    for (int k = 0; k < 2; ++k)
      for (int e = 0; e < 3; ++e)
        turned[k][e] = scaled[(e + 1) % 3] * rest[0][k][(e + 2) % 3] -
                       scaled[(e + 2) % 3] * rest[0][k][(e + 1) % 3];
    multiply(rest[0], rest[0], schur[0]);
    multiply(rest[0], rest[1], schur[1]);
    multiply(rest[1], rest[1], schur[2]);
    multiply(turned, rest[1], det_over_g);
  }

  template <typename Number>
  LOBATTO_INLINE void enter_point(const Number position, int /*stored_point*/)
  {
    x = position;
  }

  LOBATTO_INLINE T determinant() const { return g * at_point(det_over_g); }

  /// det S is (det J)² / g.
  LOBATTO_INLINE void diffuse(T *gradient, const T factor) const
  {
    const T l1 = lower[0][0] + x * lower[0][1], l2 = lower[1][0] + x * lower[1][1];
    const T t1 = gradient[1] - l1 * gradient[0], t2 = gradient[2] - l2 * gradient[0];
    const T mixed = at_point(schur[1]), scale = reciprocal(at_point(det_over_g)) * factor;
    gradient[1] = (at_point(schur[2]) * t1 - mixed * t2) * scale;
    gradient[2] = (at_point(schur[0]) * t2 - mixed * t1) * scale;
    gradient[0] = at_point(det_over_g) * factor * gradient[0] - l1 * gradient[1] - l2 * gradient[2];
  }

private:
  /// The inner product of two vectors that are linear in x.
  static LOBATTO_INLINE void multiply(const T (&a)[2][3], const T (&b)[2][3], T (&product)[3])
  {
    product[0] = dot_of(a[0], b[0]);
    product[1] = dot_of(a[0], b[1]) + dot_of(a[1], b[0]);
    product[2] = dot_of(a[1], b[1]);
  }

  LOBATTO_INLINE T at_point(const T (&quadratic)[3]) const
  {
    return quadratic[0] + x * (quadratic[1] + x * quadratic[2]);
  }

  T g, x;
  T lower[2][2], schur[3][3], det_over_g[3];
};
} // namespace lobatto::internal
