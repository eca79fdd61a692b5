#pragma once

#include <optional>
#include <vector>

namespace lobatto::internal
{
/// A small dense matrix, row by row.
struct Matrix
{
  Matrix() = default;
  Matrix(const int n_rows, const int n_columns)
      : n_rows(n_rows), n_columns(n_columns), entries(std::size_t(n_rows) * n_columns)
  {
  }

  double &operator()(const int i, const int j) { return entries[std::size_t(i) * n_columns + j]; }
  double operator()(const int i, const int j) const
  {
    return entries[std::size_t(i) * n_columns + j];
  }

  Matrix transposed() const;
  Matrix operator*(const Matrix &right) const;

  /// Empty if it is singular.
  std::optional<Matrix> inverse() const;

  /// The even-odd form, which halves the products with a matrix whose entries mirror about its
  /// centre. The left half of a row has the mean of each entry and its mirror image in the row; the
  /// right half, mirrored, has half their difference.
  Matrix folded() const;

  int n_rows = 0;
  int n_columns = 0;
  std::vector<double> entries;
};

/// Entry (i, j) is the Lagrange polynomial of node j at point i.
Matrix lagrange_values(const std::vector<double> &nodes, const std::vector<double> &points);
Matrix lagrange_derivatives(const std::vector<double> &nodes, const std::vector<double> &points);

/// Entry (k, j) is the coefficient of (x - centre)^k in the Lagrange polynomial of node j.
Matrix lagrange_coefficients(const std::vector<double> &nodes, double centre);

/// out[outer][row][inner] = Σ matrix(row, column) in[outer][column][inner]
void apply_along_axis(const Matrix &matrix, std::size_t n_outer, std::size_t inner,
                      const double *in, double *out);

/// Applies `matrix` along each of `dim` axes to items of `width` numbers, x fastest.
std::vector<double> apply_tensor_product(const Matrix &matrix, int dim, int width,
                                         std::vector<double> items);

/// A quadrature on [0, 1].
struct Rule
{
  std::vector<double> points;
  std::vector<double> weights;
};

/// diag(lumped) + column · rowᵀ. Both vectors are mirrored: with a change of sign if their length
/// is even.
struct SplitMass
{
  std::vector<double> lumped, column, row;
};

/// Lagrange polynomials on [0, 1], and the quadrature that they are integrated with.
struct Basis
{
  Basis() = default;
  Basis(std::vector<double> nodes, Rule rule);

  /// Other polynomials, which have these values at the nodes: [node][polynomial].
  Basis(std::vector<double> nodes, Rule rule, Matrix at_nodes);

  /// The orthonormal Legendre polynomials instead. They have as many "nodes", which lie nowhere.
  static Basis legendre(int degree, Rule rule);

  int n_nodes() const { return static_cast<int>(nodes.size()); }
  int degree() const { return n_nodes() - 1; }
  int n_points() const { return static_cast<int>(rule.points.size()); }

  /// The points are the nodes.
  bool collocated() const;

  /// Mirroring the polynomials about 1/2 reverses their order.
  bool is_mirrored() const;

  /// The same holds for points and weights.
  bool symmetric() const;

  // [point][polynomial]. These three are not for `legendre`.
  Matrix values_at(const std::vector<double> &points) const;
  Matrix derivatives_at(const std::vector<double> &points) const;

  /// The coefficients of polynomials that have the values in the columns at the nodes.
  Matrix coefficients_of(const Matrix &values) const;

  Matrix mass() const;
  Matrix stiffness() const;

  /// The mass matrix has this form on Gauss–Lobatto nodes, whose own rule misses only the square of
  /// the highest Legendre polynomial. Empty if it does not.
  std::optional<SplitMass> split_mass() const;

  /// [side][child node][parent node]: the polynomials at the nodes of each half.
  std::vector<double> child_weights() const;

  std::vector<double> nodes;
  Rule rule;
  /// [point][node]
  Matrix shape, derivative;
  /// They are no Lagrange polynomials.
  bool is_modal = false;
  Matrix at_nodes;
};

/// Consecutive components that have the same finite element.
struct Field
{
  /// Of an index list, [component][node].
  unsigned int n_entries(int dim) const;

  Basis basis;
  unsigned int n_components = 1;
  bool is_continuous = true;
};

/// All have the same rule.
using Fields = std::vector<Field>;

unsigned int count_components(const Fields &fields);
unsigned int count_entries(const Fields &fields, int dim);

/// The parts of the fields that `count` components have.
Fields some_components(const Fields &fields, unsigned int first, unsigned int count);
} // namespace lobatto::internal
