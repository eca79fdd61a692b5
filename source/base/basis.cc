#include "base/basis.h"

#include "base/lapack.h"

#include <boost/math/special_functions/legendre.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace lobatto::internal
{
namespace
{
/// The Lagrange polynomial of node j at x, without the factor of node `left_out`.
long double lagrange_product(const std::vector<double> &nodes, const int j, const int left_out,
                             const long double x)
{
  long double product = 1;
  for (int k = 0; k < static_cast<int>(nodes.size()); ++k)
    if (k != j && k != left_out)
      product *= (x - nodes[k]) / (static_cast<long double>(nodes[j]) - nodes[k]);
  return product;
}

Matrix gram_matrix(const Matrix &values, const std::vector<double> &weights)
{
  Matrix result(values.n_columns, values.n_columns);
  for (int i = 0; i < result.n_rows; ++i)
    for (int j = 0; j < result.n_columns; ++j)
      for (int q = 0; q < values.n_rows; ++q)
        result(i, j) += weights[q] * (values(q, i) * values(q, j));
  return result;
}

/// Whether each value plus `sign` times its mirror image is `sum`.
bool is_palindrome(const std::vector<double> &values, const double sum, const double sign,
                   const double tolerance = 1e-15)
{
  return std::equal(values.begin(), values.end(), values.rbegin(),
                    [&](double a, double b) { return std::abs(a + sign * b - sum) <= tolerance; });
}
} // namespace

Matrix Matrix::operator*(const Matrix &right) const
{
  Matrix result(n_rows, right.n_columns);
  apply_along_axis(*this, 1, right.n_columns, right.entries.data(), result.entries.data());
  return result;
}

std::optional<Matrix> Matrix::inverse() const
{
  Matrix factor = *this, result(n_rows, n_rows);
  for (int i = 0; i < n_rows; ++i)
    result(i, i) = 1;
  std::vector<int> pivots(n_rows);
  int info = 0;
  dgetrf_(&n_rows, &n_rows, factor.entries.data(), &n_rows, pivots.data(), &info);
  if (info != 0)
    return std::nullopt;
  dgetrs_("N", &n_rows, &n_rows, factor.entries.data(), &n_rows, pivots.data(),
          result.entries.data(), &n_rows, &info, 1);
  return result;
}

Matrix Matrix::transposed() const
{
  Matrix result(n_columns, n_rows);
  for (int i = 0; i < n_rows; ++i)
    for (int j = 0; j < n_columns; ++j)
      result(j, i) = (*this)(i, j);
  return result;
}

Matrix Matrix::folded() const
{
  Matrix result = *this;
  for (int i = 0; i < n_rows; ++i)
    for (int j = 0, mirror = n_columns - 1; j < mirror; ++j, --mirror) {
      result(i, j) = ((*this)(i, j) + (*this)(i, mirror)) / 2;
      result(i, mirror) = ((*this)(i, j) - (*this)(i, mirror)) / 2;
    }
  return result;
}

Matrix lagrange_values(const std::vector<double> &nodes, const std::vector<double> &points)
{
  Matrix result(static_cast<int>(points.size()), static_cast<int>(nodes.size()));
  for (int i = 0; i < result.n_rows; ++i)
    for (int j = 0; j < result.n_columns; ++j)
      result(i, j) = static_cast<double>(lagrange_product(nodes, j, j, points[i]));
  return result;
}

Matrix lagrange_derivatives(const std::vector<double> &nodes, const std::vector<double> &points)
{
  Matrix result(static_cast<int>(points.size()), static_cast<int>(nodes.size()));
  for (int i = 0; i < result.n_rows; ++i)
    for (int j = 0; j < result.n_columns; ++j) {
      long double sum = 0;
      for (int k = 0; k < result.n_columns; ++k)
        if (k != j)
          sum += lagrange_product(nodes, j, k, points[i]) /
                 (static_cast<long double>(nodes[j]) - nodes[k]);
      result(i, j) = static_cast<double>(sum);
    }
  return result;
}

Matrix lagrange_coefficients(const std::vector<double> &nodes, const double centre)
{
  const int n = static_cast<int>(nodes.size());
  Matrix result(n, n);
  for (int j = 0; j < n; ++j) {
    result(0, j) = 1;
    for (int i = 0; i < n; ++i)
      for (int k = n - 1; i != j && k >= 0; --k)
        result(k, j) = ((k > 0 ? result(k - 1, j) : 0) - (nodes[i] - centre) * result(k, j)) /
                       (nodes[j] - nodes[i]);
  }
  return result;
}

void apply_along_axis(const Matrix &matrix, const std::size_t n_outer, const std::size_t inner,
                      const double *in, double *out)
{
  const std::size_t n_in = matrix.n_columns;
  for (std::size_t outer = 0; outer < n_outer; ++outer, in += n_in * inner)
    for (int i = 0; i < matrix.n_rows; ++i, out += inner) {
      const double *weights = &matrix.entries[i * n_in];
      for (std::size_t k = 0; k < inner; ++k) {
        double sum = 0;
        for (std::size_t j = 0; j < n_in; ++j)
          sum += weights[j] * in[j * inner + k];
        out[k] = sum;
      }
    }
}

std::vector<double> apply_tensor_product(const Matrix &matrix, const int dim, const int width,
                                         std::vector<double> items)
{
  std::size_t inner = width;
  for (int axis = 0; axis < dim; ++axis, inner *= matrix.n_rows) {
    const std::size_t n_outer = items.size() / (inner * matrix.n_columns);
    std::vector<double> result(n_outer * matrix.n_rows * inner);
    apply_along_axis(matrix, n_outer, inner, items.data(), result.data());
    items = std::move(result);
  }
  return items;
}

Basis::Basis(std::vector<double> nodes, Rule rule)
    : nodes(std::move(nodes)), rule(std::move(rule)),
      shape(lagrange_values(this->nodes, this->rule.points)),
      derivative(lagrange_derivatives(this->nodes, this->rule.points))
{
}

Basis::Basis(std::vector<double> nodes, Rule rule, Matrix at_nodes)
    : nodes(std::move(nodes)), rule(std::move(rule)), is_modal(true), at_nodes(std::move(at_nodes))
{
  shape = values_at(this->rule.points);
  derivative = derivatives_at(this->rule.points);
}

Matrix Basis::values_at(const std::vector<double> &points) const
{
  return is_modal ? lagrange_values(nodes, points) * at_nodes : lagrange_values(nodes, points);
}

Matrix Basis::derivatives_at(const std::vector<double> &points) const
{
  return is_modal ? lagrange_derivatives(nodes, points) * at_nodes
                  : lagrange_derivatives(nodes, points);
}

Matrix Basis::coefficients_of(const Matrix &values) const
{
  return is_modal ? at_nodes.inverse().value() * values : values;
}

Basis Basis::legendre(const int degree, Rule rule)
{
  Basis basis;
  basis.is_modal = true;
  basis.nodes.assign(degree + 1, 0.5);
  basis.rule = std::move(rule);
  basis.shape = basis.derivative = Matrix(basis.n_points(), basis.n_nodes());
  for (int i = 0; i < basis.n_points(); ++i)
    for (int k = 0; k <= degree; ++k) {
      const double x = 2 * basis.rule.points[i] - 1, scale = std::sqrt(2 * k + 1);
      basis.shape(i, k) = scale * boost::math::legendre_p(k, x);
      basis.derivative(i, k) = k > 0 ? 2 * scale * boost::math::legendre_p_prime(k, x) : 0;
    }
  return basis;
}

bool Basis::collocated() const
{
  if (is_modal || n_points() != n_nodes())
    return false;
  for (int i = 0; i < n_nodes(); ++i)
    if (std::abs(nodes[i] - rule.points[i]) > 1e-15)
      return false;
  return true;
}

bool Basis::is_mirrored() const
{
  return is_palindrome(nodes, 1, 1) &&
         (!is_modal || (at_nodes.n_rows > 0 && is_palindrome(at_nodes.entries, 0, -1, 1e-14)));
}

bool Basis::symmetric() const
{
  return is_mirrored() && is_palindrome(rule.points, 1, 1) && is_palindrome(rule.weights, 0, -1);
}

Matrix Basis::mass() const
{
  return gram_matrix(shape, rule.weights);
}

Matrix Basis::stiffness() const
{
  return gram_matrix(derivative, rule.weights);
}

std::optional<SplitMass> Basis::split_mass() const
{
  const int n = n_nodes();
  Matrix rest = mass();
  SplitMass split{std::vector<double>(n), std::vector<double>(n), std::vector<double>(n)};
  for (int i = 0; i < n; ++i) {
    split.lumped[i] = std::accumulate(&rest(i, 0), &rest(i, 0) + n, 0.);
    rest(i, i) -= split.lumped[i];
  }

  const int middle = (n - 1) / 2;
  const double tolerance = 2e-14 * std::abs(split.lumped[middle]), pivot = rest(middle, middle);
  for (int i = 0; i < n && std::abs(pivot) > tolerance; ++i) {
    const int mirrored = std::min(i, n - 1 - i);
    split.row[i] = (i > middle && n % 2 == 0 ? -1 : 1) * rest(middle, mirrored);
    split.column[i] = split.row[i] / pivot;
  }
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      if (!(std::abs(rest(i, j) - split.column[i] * split.row[j]) <= tolerance))
        return std::nullopt;
  return split;
}

std::vector<double> Basis::child_weights() const
{
  std::vector<double> child_nodes;
  for (const double side : {0., 1.})
    for (const double x : nodes)
      child_nodes.push_back((side + x) / 2);
  return lagrange_values(nodes, child_nodes).entries;
}

unsigned int Field::n_entries(const int dim) const
{
  unsigned int n = n_components;
  for (int d = 0; d < dim; ++d)
    n *= basis.n_nodes();
  return n;
}

unsigned int count_components(const Fields &fields)
{
  unsigned int n = 0;
  for (const Field &field : fields)
    n += field.n_components;
  return n;
}

unsigned int count_entries(const Fields &fields, const int dim)
{
  unsigned int n = 0;
  for (const Field &field : fields)
    n += field.n_entries(dim);
  return n;
}

Fields some_components(const Fields &fields, const unsigned int first, const unsigned int count)
{
  Fields parts;
  unsigned int start = 0;
  for (const Field &field : fields) {
    const unsigned int low = std::max(start, first);
    start += field.n_components;
    if (const unsigned int high = std::min(start, first + count); low < high)
      parts.push_back({field.basis, high - low, field.is_continuous});
  }
  return parts;
}
} // namespace lobatto::internal
