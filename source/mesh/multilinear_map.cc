#include "mesh/multilinear_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
template <int dim>
double adjugate_in(const double *columns, double *adjugate)
{
  using Square = double[dim][dim];
  return adjugate_of(*reinterpret_cast<const Square *>(columns),
                     *reinterpret_cast<Square *>(adjugate));
}

template <int dim>
void jacobian_in(const double *coefficients, const double *xi, double *columns)
{
  std::array<double, 1 << dim> monomials{};
  monomials[0] = 1;
  for (int d = 0; d < dim; ++d)
    for (int m = 0; m < 1 << d; ++m)
      monomials[m + (1 << d)] = monomials[m] * xi[d];
#pragma GCC unroll 9
  for (int i = 0; i < dim * dim; ++i) {
    const int d = i / dim, e = i % dim;
    double sum = 0;
#pragma GCC unroll 8
    for (int m = 0; m < 1 << dim; ++m)
      if ((m >> d & 1) != 0)
        sum += coefficients[m * dim + e] * monomials[m - (1 << d)];
    columns[i] = sum;
  }
}

/// Moves the origin of the reference cell to `xi`. What the caller does not read costs nothing.
template <int dim, typename Number>
inline std::array<double, 24> moved_in(std::array<double, 24> c, const Number *xi)
{
#pragma GCC unroll 3
  for (int d = dim - 1; d >= 0; --d) {
#pragma GCC unroll 24
    for (int i = 0; i < dim << dim; ++i)
      if ((i / dim >> d & 1) == 0)
        c[i] += xi[d] * c[i + (dim << d)];
  }
  return c;
}

template <int dim>
void position_in(const std::array<double, 24> &coefficients, const double *xi, double *x)
{
  std::copy_n(moved_in<dim>(coefficients, xi).begin(), dim, x);
}

// J is a convex combination of the corners' Jacobians, so it stays regular if
// each of those differs from the centre's by less than that can bear: ‖J_centre⁻¹ J - I‖ < 1.
template <int dim>
bool is_clearly_positive_in(const std::array<double, 24> &coefficients)
{
  constexpr std::array<double, 3> centre = {{0.5, 0.5, 0.5}};
  std::array<double, 9> columns{}, adjugate{};
  jacobian_in<dim>(coefficients.data(), centre.data(), columns.data());
  const double determinant = adjugate_in<dim>(columns.data(), adjugate.data());
  bool holds = true;
#pragma GCC unroll 8
  for (int v = 0; v < 1 << dim; ++v) {
    const std::array<int, 3> corner = {{v & 1, v >> 1 & 1, v >> 2}};
    const std::array<double, 24> there = moved_in<dim>(coefficients, corner.data());
#pragma GCC unroll 3
    for (int d = 0; d < dim; ++d) {
      double row_sum = 0;
#pragma GCC unroll 3
      for (int k = 0; k < dim; ++k) {
        double entry = d == k ? -determinant : 0;
#pragma GCC unroll 3
        for (int e = 0; e < dim; ++e)
          entry += adjugate[d * dim + e] * there[(dim << k) + e];
        row_sum += std::abs(entry);
      }
      holds = holds && row_sum < determinant;
    }
  }
  return holds;
}
} // namespace

double largest_component(const double *vector, const int dim)
{
  double largest = 0;
  for (int e = 0; e < dim; ++e)
    largest = std::max(largest, std::abs(vector[e]));
  return largest;
}

MultilinearMap MultilinearMap::through(const int dim, const double *vertices)
{
  // Differences of neighbours come first, which keeps the cell's distance from the origin out.
  MultilinearMap map{dim};
  std::copy_n(vertices, dim << dim, map.coefficients.begin());
  for (int d = 0; d < dim; ++d)
    for (int m = 0; m < 1 << dim; ++m)
      for (int e = 0; (m >> d & 1) != 0 && e < dim; ++e)
        map(m, e) -= map(m - (1 << d), e);
  return map;
}

Geometry MultilinearMap::classify() const
{
  const auto length = [&](const int m) {
    return largest_component(&coefficients[Size(m) * dim], dim);
  };
  for (int m = 3; m < 1 << dim; ++m)
    for (int d = 0; d < dim; ++d)
      if ((m >> d & 1) != 0 && m != 1 << d && length(m) > geometric_round_off * length(1 << d))
        return Geometry::multilinear;
  bool is_aligned = true;
  for (int d = 0; d < dim; ++d)
    for (int e = 0; e < dim; ++e)
      is_aligned = is_aligned &&
                   (e == d ? (*this)(1 << d, d) > 0
                           : std::abs((*this)(1 << d, e)) <=
                                 geometric_round_off * std::min(length(1 << d), length(1 << e)));
  if (is_aligned)
    return Geometry::cartesian;
  for (int d = 1; d < dim; ++d)
    for (int e = 0; e < d; ++e) {
      const double *a = &coefficients[dim << d], *b = &coefficients[dim << e];
      if (!(std::abs(std::inner_product(a, a + dim, b, 0.)) <=
            geometric_round_off * length(1 << d) * length(1 << e)))
        return Geometry::affine;
    }
  return Geometry::box;
}

double MultilinearMap::edge_length(const int axis) const
{
  const double *edge = &coefficients[dim << axis];
  return std::sqrt(std::inner_product(edge, edge + dim, edge, 0.));
}

MultilinearMap MultilinearMap::from(const std::array<int, 3> &corner) const
{
  return {dim, (dim == 3   ? moved_in<3, int>
                : dim == 2 ? moved_in<2, int>
                           : moved_in<1, int>)(coefficients, corner.data())};
}

void MultilinearMap::position(const double *xi, double *x) const
{
  (dim == 3 ? position_in<3> : dim == 2 ? position_in<2> : position_in<1>)(coefficients, xi, x);
}

void MultilinearMap::jacobian(const double *xi, double *columns) const
{
  (dim == 3   ? jacobian_in<3>
   : dim == 2 ? jacobian_in<2>
              : jacobian_in<1>)(coefficients.data(), xi, columns);
}

double adjugate_of_columns(const int dim, const double *columns, double *adjugate)
{
  return (dim == 3   ? adjugate_in<3>
          : dim == 2 ? adjugate_in<2>
                     : adjugate_in<1>)(columns, adjugate);
}

bool MultilinearMap::is_clearly_positive() const
{
  return (dim == 3   ? is_clearly_positive_in<3>
          : dim == 2 ? is_clearly_positive_in<2>
                     : is_clearly_positive_in<1>)(coefficients);
}
} // namespace lobatto::internal
