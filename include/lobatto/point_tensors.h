#pragma once

// The one header that a point function's own may include: the GPU's compiler knows it too.

namespace lobatto
{
/// A small vector for point functions.
template <int n, typename Number>
struct PointVector
{
  /// Zeros.
  PointVector() = default;

  /// From n numbers, such as `point.value`, `point.gradient[0]` or `point.coefficient + 2`.
  explicit PointVector(const Number *source)
  {
    for (int i = 0; i < n; ++i)
      entries[i] = source[i];
  }

  void store(Number *destination) const
  {
    for (int i = 0; i < n; ++i)
      destination[i] = entries[i];
  }

  Number &operator[](const int i) { return entries[i]; }
  const Number &operator[](const int i) const { return entries[i]; }

  friend PointVector operator+(PointVector a, const PointVector &b)
  {
    for (int i = 0; i < n; ++i)
      a[i] += b[i];
    return a;
  }

  friend PointVector operator*(const Number &factor, PointVector a)
  {
    for (int i = 0; i < n; ++i)
      a[i] *= factor;
    return a;
  }

  friend PointVector operator-(const PointVector &a) { return -1 * a; }
  friend PointVector operator-(const PointVector &a, const PointVector &b) { return a + -b; }
  friend PointVector operator*(const PointVector &a, const Number &factor) { return factor * a; }
  friend PointVector operator/(const PointVector &a, const Number &b) { return 1 / b * a; }

  friend Number dot(const PointVector &a, const PointVector &b)
  {
    Number sum = a[0] * b[0];
    for (int i = 1; i < n; ++i)
      sum += a[i] * b[i];
    return sum;
  }

  Number entries[n] = {};
};

/// A small square matrix for point functions. `determinant` and `inverse` take up to 3 rows.
template <int n, typename Number>
struct PointMatrix
{
  using Row = PointVector<n, Number>;

  /// Zeros.
  PointMatrix() = default;

  /// From rows, such as `point.gradient`.
  explicit PointMatrix(const Number (*source)[n])
  {
    for (int i = 0; i < n; ++i)
      rows[i] = Row(source[i]);
  }

  /// From n² numbers, row by row, such as `point.coefficient + 2` or `point.state`.
  explicit PointMatrix(const Number *source)
  {
    for (int i = 0; i < n; ++i)
      rows[i] = Row(source + i * n);
  }

  static PointMatrix identity()
  {
    PointMatrix result;
    for (int i = 0; i < n; ++i)
      result[i][i] = 1;
    return result;
  }

  void store(Number (*destination)[n]) const
  {
    for (int i = 0; i < n; ++i)
      rows[i].store(destination[i]);
  }

  void store(Number *destination) const
  {
    for (int i = 0; i < n; ++i)
      rows[i].store(destination + i * n);
  }

  Row &operator[](const int i) { return rows[i]; }
  const Row &operator[](const int i) const { return rows[i]; }

  friend PointMatrix operator+(PointMatrix a, const PointMatrix &b)
  {
    for (int i = 0; i < n; ++i)
      a[i] = a[i] + b[i];
    return a;
  }

  friend PointMatrix operator*(const Number &factor, PointMatrix a)
  {
    for (int i = 0; i < n; ++i)
      a[i] = factor * a[i];
    return a;
  }

  friend PointMatrix operator-(const PointMatrix &a) { return -1 * a; }
  friend PointMatrix operator-(const PointMatrix &a, const PointMatrix &b) { return a + -b; }
  friend PointMatrix operator*(const PointMatrix &a, const Number &factor) { return factor * a; }
  friend PointMatrix operator/(const PointMatrix &a, const Number &b) { return 1 / b * a; }

  friend Row operator*(const PointMatrix &a, const Row &x)
  {
    Row result;
    for (int i = 0; i < n; ++i)
      result[i] = dot(a[i], x);
    return result;
  }

  friend PointMatrix operator*(PointMatrix a, const PointMatrix &b)
  {
    const PointMatrix columns = transpose(b);
    for (int i = 0; i < n; ++i)
      a[i] = columns * a[i];
    return a;
  }

  friend PointMatrix transpose(const PointMatrix &a)
  {
    PointMatrix result;
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j)
        result[i][j] = a[j][i];
    }
    return result;
  }

  /// (A + Aᵀ) / 2
  friend PointMatrix symmetrize(const PointMatrix &a) { return Number(0.5) * (a + transpose(a)); }

  friend Number trace(const PointMatrix &a)
  {
    Number sum = a[0][0];
    for (int i = 1; i < n; ++i)
      sum += a[i][i];
    return sum;
  }

  /// A : B
  friend Number dot(const PointMatrix &a, const PointMatrix &b)
  {
    Number sum = dot(a[0], b[0]);
    for (int i = 1; i < n; ++i)
      sum += dot(a[i], b[i]);
    return sum;
  }

  /// det(A) A⁻ᵀ, which needs no division.
  friend PointMatrix cofactor(const PointMatrix &a)
  {
    static_assert(n <= 3, "Only matrices of up to 3 rows are inverted.");
    PointMatrix result = identity();
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) {
        if constexpr (n == 2)
          result[i][j] = i == j ? a[1 - i][1 - j] : -a[1 - i][1 - j];
        else if constexpr (n == 3)
          result[i][j] = a[(i + 1) % 3][(j + 1) % 3] * a[(i + 2) % 3][(j + 2) % 3] -
                         a[(i + 1) % 3][(j + 2) % 3] * a[(i + 2) % 3][(j + 1) % 3];
      }
    }
    return result;
  }

  friend Number determinant(const PointMatrix &a) { return dot(a[0], cofactor(a)[0]); }

  friend PointMatrix inverse(const PointMatrix &a)
  {
    const PointMatrix cofactors = cofactor(a);
    return transpose(cofactors) / dot(a[0], cofactors[0]);
  }

  Row rows[n];
};

/// a bᵀ
template <int n, typename Number>
PointMatrix<n, Number> outer_product(const PointVector<n, Number> &a,
                                     const PointVector<n, Number> &b)
{
  PointMatrix<n, Number> result;
  for (int i = 0; i < n; ++i)
    result[i] = a[i] * b;
  return result;
}
} // namespace lobatto
