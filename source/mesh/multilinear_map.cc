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
  MultilinearMap moved = *this;
  for (int d = 0; d < dim; ++d)
    for (int m = 0; m < 1 << dim; ++m)
      for (int e = 0; (m >> d & 1) == 0 && e < dim; ++e)
        moved(m, e) += corner[d] * moved(m + (1 << d), e);
  return moved;
}

void MultilinearMap::position(const double *xi, double *x) const
{
  for (int e = 0; e < dim; ++e) {
    std::array<double, 8> partial{};
    for (int m = 0; m < 1 << dim; ++m)
      partial[m] = (*this)(m, e);
    for (int d = dim - 1; d >= 0; --d)
      for (int m = 0; m < 1 << d; ++m)
        partial[m] += xi[d] * partial[m + (1 << d)];
    x[e] = partial[0];
  }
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

// J is a convex combination of the corners' Jacobians, so it stays regular if
// each of those differs from the centre's by less than that can bear: ‖J_centre⁻¹ J - I‖ < 1.
bool MultilinearMap::is_clearly_positive() const
{
  std::array<double, 9> columns{}, adjugate{};
  jacobian(std::array<double, 3>{{0.5, 0.5, 0.5}}.data(), columns.data());
  const double determinant = adjugate_of_columns(dim, columns.data(), adjugate.data());
  for (int v = 0; v < 1 << dim; ++v) {
    jacobian(std::array<double, 3>{{double(v & 1), double(v >> 1 & 1), double(v >> 2)}}.data(),
             columns.data());
    for (int d = 0; d < dim; ++d) {
      double row_sum = 0;
      for (int k = 0; k < dim; ++k)
        row_sum +=
            std::abs(std::inner_product(&adjugate[Size(d) * dim], &adjugate[Size(d) * dim] + dim,
                                        &columns[Size(k) * dim], d == k ? -determinant : 0.));
      if (!(row_sum < determinant))
        return false;
    }
  }
  return true;
}
} // namespace lobatto::internal
