#include <lobatto/sparse_matrix.h>
#include <lobatto/spectrum.h>

#include "on_each_device.h"

#include <deal.II/lac/linear_operator.h>
#include <deal.II/lac/precondition.h>
#include <deal.II/lac/sparse_matrix.h>
#include <deal.II/lac/vector.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace sparse_matrix_tests
{
using lobatto::testing::is_refused;
using Arrays = lobatto::CsrArrays<double>;
using Matrix = lobatto::SparseMatrix<double>;
using HostVector = dealii::Vector<double>;

const lobatto::EquilibrationData jacobi = {lobatto::EquilibrationData::Method::jacobi};

// Small whole numbers make sums exact in any order, so that results are compared for equality.

template <typename Number = double, typename Integer = unsigned int>
lobatto::CsrArrays<Number, Integer>
random_arrays(const std::vector<unsigned int> &row_lengths, const unsigned int n_columns,
              const unsigned int height = 1, const unsigned int width = 1)
{
  std::mt19937 generator(n_columns);
  lobatto::CsrArrays<Number, Integer> arrays{n_columns, {0}, {}, {}, height, width};
  std::vector<Integer> all(n_columns);
  std::iota(all.begin(), all.end(), 0);
  for (const unsigned int length : row_lengths) {
    for (unsigned int k = 0; k < length; ++k)
      std::swap(all[k], all[k + generator() % (n_columns - k)]);
    arrays.columns.insert(arrays.columns.end(), all.begin(), all.begin() + length);
    arrays.row_starts.push_back(arrays.columns.size());
  }
  arrays.values.resize(arrays.columns.size() * height * width);
  for (Number &value : arrays.values)
    value = Number(generator() % 17) - 8;
  return arrays;
}

HostVector whole_numbers(const unsigned int n, const unsigned int period)
{
  HostVector vector(n);
  for (unsigned int i = 0; i < n; ++i)
    vector[i] = 1 + i % period;
  return vector;
}

/// Short rows of all lengths, runs of empty ones, and long ones around the size of a GPU's tile.
std::vector<unsigned int> uneven_row_lengths()
{
  std::vector<unsigned int> lengths = {0, 0, 1024, 1, 1023, 1025, 0, 2500, 1008, 1009};
  lengths.resize(3000, 0);
  lengths.resize(5500, 1);
  for (unsigned int k = 0; k < 150; ++k)
    lengths.push_back(k % 70);
  lengths.resize(lengths.size() + 5, 0);
  return lengths;
}

template <typename Csr, typename Visit>
void for_each_entry(Csr &arrays, const Visit &visit)
{
  const unsigned int height = arrays.block_height, width = arrays.block_width;
  auto value = arrays.values.begin();
  for (std::size_t row = 0; row + 1 < arrays.row_starts.size(); ++row)
    for (auto k = arrays.row_starts[row]; k < arrays.row_starts[row + 1]; ++k)
      for (unsigned int i = 0; i < height * width; ++i)
        visit(row * height + i / width, arrays.columns[k] * width + i % width, *value++);
}

template <typename Csr>
Csr scaled(Csr arrays, const HostVector *left, const HostVector *right)
{
  for_each_entry(arrays, [&](const auto row, const auto column, auto &value) {
    value *= (left ? (*left)[row] : 1) * (right ? (*right)[column] : 1);
  });
  return arrays;
}

template <typename Number, typename Csr>
bool holds(const lobatto::SparseMatrix<Number> &matrix, const Csr &expected)
{
  Csr actual;
  matrix.copy_to(actual);
  const auto members = [](const Csr &a) {
    return std::tie(a.n_columns, a.row_starts, a.columns, a.values, a.block_height, a.block_width);
  };
  return members(actual) == members(expected);
}

template <typename Number, typename Csr>
void expect_right_product(const lobatto::SparseMatrix<Number> &matrix, const Csr &arrays)
{
  const HostVector x = whole_numbers(matrix.n(), 7);
  HostVector expected(matrix.m()), actual(matrix.m());
  for_each_entry(arrays, [&](const auto row, const auto column, const auto value) {
    expected[row] += value * x[column];
  });
  lobatto::Vector<Number> src, dst;
  matrix.initialize_domain_vector(src);
  matrix.initialize_range_vector(dst);
  src.copy_from(x);
  dst = 7;
  matrix.vmult(dst, src);
  dst.copy_to(actual);
  EXPECT_TRUE(actual == expected);

  HostVector expected_back(matrix.n()), back(matrix.n());
  const HostVector y = whole_numbers(matrix.m(), 5);
  for_each_entry(arrays, [&](const auto row, const auto column, const auto value) {
    expected_back[column] += value * y[row];
  });
  matrix.Tvmult(back, y);
  EXPECT_TRUE(back == expected_back);
}

template <typename Number, typename Integer>
void expect_right_operations(const lobatto::Device &device,
                             const lobatto::CsrArrays<Number, Integer> &arrays)
{
  lobatto::SparseMatrix<Number> matrix(device, arrays), result;
  EXPECT_EQ(matrix.n_nonzero_elements(), arrays.values.size());
  expect_right_product(matrix, arrays);
  const HostVector left = whole_numbers(matrix.m(), 13), right = whole_numbers(matrix.n(), 11);
  matrix.scale_rows(left, result);
  EXPECT_TRUE(holds(result, scaled(arrays, &left, nullptr)));
  matrix.scale_columns(right, result);
  EXPECT_TRUE(holds(result, scaled(arrays, nullptr, &right)));
  EXPECT_TRUE(holds(matrix, arrays));
  matrix.scale(left, right);
  EXPECT_TRUE(holds(matrix, scaled(arrays, &left, &right)));
}

LOBATTO_SUITE_ON_EACH_DEVICE(Sparse);

TEST_P(Sparse, OneBlockOfOnes)
{
  Matrix matrix(device, Arrays{1, {0, 1}, {0}, {1, 1, 1, 1, 1, 1}, 2, 3});
  matrix.scale_rows(HostVector{2., 3.});
  EXPECT_TRUE(holds(matrix, Arrays{1, {0, 1}, {0}, {2, 2, 2, 3, 3, 3}, 2, 3}));
}

TEST_P(Sparse, RowsOfAnyLength)
{
  expect_right_operations(device, random_arrays(uneven_row_lengths(), 2500));
  expect_right_operations(device, random_arrays<float, long>(uneven_row_lengths(), 2600));
  expect_right_operations(device, random_arrays<double, int>(std::vector(500, 27U), 500));
}

TEST_P(Sparse, BlocksOfAnyShape)
{
  expect_right_operations(device, random_arrays(uneven_row_lengths(), 2500, 2, 3));
  expect_right_operations(device, random_arrays(std::vector(100, 27U), 100, 3, 3));
  expect_right_operations(device, random_arrays({3, 0, 300, 2}, 300, 5, 1));
  expect_right_operations(device, random_arrays({2, 0, 1}, 3, 37, 41));
}

TEST_P(Sparse, NoEntries)
{
  expect_right_operations(device, random_arrays({0, 0, 0}, 2));
}

TEST_P(Sparse, BlockSizeGathersInterleavedComponents)
{
  const Arrays entries{6, {0, 2, 3, 3, 4}, {4, 0, 2, 3}, {1, 2, 3, 4}};
  EXPECT_TRUE(holds(
      Matrix(device, entries, {2, 3}),
      Arrays{
          2, {0, 2, 3}, {0, 1, 1}, {2, 0, 0, 0, 0, 3, 0, 1, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0}, 2, 3}));
  const Arrays larger = random_arrays(std::vector(90, 10U), 120);
  expect_right_product(Matrix(device, larger, {3}), larger);
}

TEST_P(Sparse, CopiesHaveTheirOwnValues)
{
  const Arrays arrays = random_arrays({2, 3, 1}, 4);
  const HostVector left = whole_numbers(3, 3);
  const Matrix original(device, arrays);
  Matrix copy = original, same_pattern(device, arrays);
  copy.scale_rows(left);
  original.scale_rows(left, same_pattern);
  EXPECT_TRUE(holds(original, arrays));
  EXPECT_TRUE(holds(copy, scaled(arrays, &left, nullptr)));
  EXPECT_TRUE(holds(same_pattern, scaled(arrays, &left, nullptr)));
}

TEST_P(Sparse, JacobiScalingGivesAUnitDiagonal)
{
  Matrix matrix(device, Arrays{2, {0, 2, 4}, {0, 1, 1, 0}, {4, 8, -16, 2}});
  HostVector factors(2);
  matrix.equilibrate(jacobi).right.copy_to(factors);
  EXPECT_TRUE(factors == (HostVector{0.5, 0.25}));
  EXPECT_TRUE(holds(matrix, Arrays{2, {0, 2, 4}, {0, 1, 1, 0}, {1, 1, -1, 0.25}}));
}

TEST_P(Sparse, RuizBringsTheLargestEntriesToOne)
{
  Arrays arrays = random_arrays({5, 0, 30, 2, 9, 1, 4}, 400, 2, 3);
  for_each_entry(arrays, [](const auto row, const auto column, double &value) {
    value *= std::pow(10., 7. * row - double(column % 50));
  });
  Matrix matrix(device, arrays);
  const auto factors = matrix.equilibrate();
  HostVector left(matrix.m()), right(matrix.n()), row_maxima(left), column_maxima(right);
  factors.left.copy_to(left);
  factors.right.copy_to(right);

  Arrays actual;
  matrix.copy_to(actual);
  const double *expected = (arrays = scaled(arrays, &left, &right)).values.data();
  for_each_entry(actual, [&](const auto row, const auto column, const double value) {
    EXPECT_NEAR(value, *expected++, 1e-15);
    row_maxima[row] = std::max(row_maxima[row], std::abs(value));
    column_maxima[column] = std::max(column_maxima[column], std::abs(value));
  });
  for (const auto &[maxima, side] : {std::pair(row_maxima, left), std::pair(column_maxima, right)})
    for (unsigned int i = 0; i < maxima.size(); ++i)
      EXPECT_NEAR(maxima[i] > 0 ? maxima[i] : side[i], 1, 1e-3);
}

TEST_P(Sparse, RuizKeepsSymmetryExactly)
{
  lobatto::CsrArrays<float> arrays{
      3, {0, 2, 4, 6}, {0, 1, 0, 2, 1, 2}, {3e9, 7, 7, 1e-5, 1e-5, 11}};
  lobatto::SparseMatrix<float> matrix(device, arrays);
  auto factors = matrix.equilibrate();
  EXPECT_TRUE((factors.left -= factors.right).all_zero());
  matrix.copy_to(arrays);
  EXPECT_EQ(arrays.values[1], arrays.values[2]);
  EXPECT_EQ(arrays.values[3], arrays.values[4]);
}

Arrays diagonal_of(const double first, const double second)
{
  return {2, {0, 1, 2}, {0, 1}, {first, second}};
}

TEST_P(Sparse, ScalesWhereTheProductOfTheFactorsIsOutOfRange)
{
  const auto expect_diagonal = [](const Matrix &matrix, const double first, const double second) {
    Arrays actual;
    matrix.copy_to(actual);
    EXPECT_NEAR(actual.values[0] / first, 1, 1e-12);
    EXPECT_NEAR(actual.values[1] / second, 1, 1e-12);
  };
  using Method = lobatto::EquilibrationData::Method;
  for (const Method method : {Method::ruiz, Method::ruiz_sums, Method::jacobi}) {
    Matrix matrix(device, diagonal_of(1e-310, 1));
    matrix.equilibrate({method});
    expect_diagonal(matrix, 1, 1);
  }
  Matrix matrix(device, diagonal_of(1e-300, 1e300));
  const HostVector factors{1e200, 1e-200};
  matrix.scale(factors, factors);
  expect_diagonal(matrix, 1e100, 1e-100);
  matrix.scale(HostVector{1e300, 1.}, HostVector{0., 1.});
  EXPECT_EQ(matrix.n_nonzero_elements(), 2U);
  HostVector product(2);
  matrix.vmult(product, HostVector{1., 0.});
  EXPECT_TRUE(product.all_zero());
}

TEST_P(Sparse, EstimatesASpectrumOfAnySize)
{
  for (const double size : {1e-170, 1e170, 1e-300}) {
    const lobatto::Spectrum spectrum = lobatto::estimate_spectrum(
        Matrix(device, diagonal_of(size, 3 * size)), dealii::PreconditionIdentity());
    EXPECT_NEAR(spectrum.min_eigenvalue / size, 1, 1e-12);
    EXPECT_NEAR(spectrum.max_eigenvalue / size, 3, 1e-12);
  }
}

TEST_P(Sparse, ServesAsALinearOperator)
{
  using Vector = lobatto::Vector<double>;
  // [1 2 0]
  // [0 3 4]
  const Matrix wide(device, Arrays{3, {0, 2, 4}, {0, 1, 1, 2}, {1, 2, 3, 4}});
  const HostVector ones{1., 1., 1.}, expected{3., 27., 28.};
  const auto on_device = dealii::linear_operator<Vector>(wide);
  Vector x, y;
  on_device.reinit_domain_vector(x, false);
  on_device.reinit_domain_vector(y, false);
  (transpose_operator(on_device) * on_device).vmult(y, x = 1);
  HostVector actual(3);
  y.copy_to(actual);
  EXPECT_TRUE(actual == expected);

  const auto on_host = dealii::linear_operator(wide);
  actual = ones;
  (transpose_operator(on_host) * on_host).vmult_add(actual, ones);
  EXPECT_TRUE((actual -= ones) == expected);
}

TEST_P(Sparse, RefusesWhatFloatCannotHold)
{
  dealii::SparsityPattern pattern(2, 2, 1);
  dealii::SparseMatrix<double> host(pattern);
  EXPECT_TRUE(is_refused("not compressed", [&] { return Matrix(device, host); }));
  pattern.compress();
  host.reinit(pattern);
  dealii::SparseMatrix<float> narrow(pattern);
  for (const double entry : {1e60, 1e-60}) {
    host.set(1, 1, entry);
    EXPECT_TRUE(is_refused("Row 1 does not fit",
                           [&] { return lobatto::SparseMatrix<float>(device, host); }));
    EXPECT_TRUE(is_refused("Row 1 does not fit", [&] { Matrix(device, host).copy_to(narrow); }));
  }
}

TEST_P(Sparse, RefusesABrokenStructureByName)
{
  const auto refuses = [&](const char *words, const lobatto::CsrArrays<double, int> &arrays,
                           const lobatto::SparseMatrixData &data = {}) {
    return is_refused(words, [&] { return Matrix(device, arrays, data); });
  };
  EXPECT_TRUE(refuses("row_starts is empty", {2, {}, {}, {}}));
  EXPECT_TRUE(refuses("row_starts[0] is 1", {2, {1, 2}, {0, 1}, {1, 1}}));
  EXPECT_TRUE(refuses("row_starts[2] is 1, less", {2, {0, 2, 1, 2}, {0, 1}, {1, 1}}));
  EXPECT_TRUE(refuses("row_starts[1] is 3, but columns has 2", {2, {0, 3}, {0, 1}, {1, 1}}));
  EXPECT_TRUE(refuses("columns[1] is 2, but n_columns is 2", {2, {0, 2}, {0, 2}, {1, 1}}));
  EXPECT_TRUE(refuses("columns[0] is -1", {2, {0, 2}, {-1, 1}, {1, 1}}));
  EXPECT_TRUE(refuses("columns[1] repeats column 1", {2, {0, 2}, {1, 1}, {1, 1}}));
  EXPECT_TRUE(refuses("values has 1 entries, but must have 2", {2, {0, 2}, {0, 1}, {1}}));
  EXPECT_TRUE(refuses("Blocks of 0 x 1", {2, {0}, {}, {}, 0, 1}));
  EXPECT_TRUE(refuses("block_size 2 does not divide", {2, {0, 2}, {0, 1}, {1, 1}}, {2}));
  EXPECT_TRUE(refuses("block_width 3 does not divide", {2, {0, 2}, {0, 1}, {1, 1}}, {1, 3}));
}

TEST_P(Sparse, RefusedCallsLeaveTheMatrixAsItWas)
{
  const Arrays arrays{3, {0, 2, 3, 4}, {0, 1, 0, 2}, {4, 1, 2, 9}};
  const Arrays wide_arrays = random_arrays({1, 2}, 3);
  Matrix matrix(device, arrays), wide(device, wide_arrays);
  const HostVector two = whole_numbers(2, 2), three = whole_numbers(3, 3);
  lobatto::Vector<double> short_vector;
  wide.initialize_range_vector(short_vector);
  EXPECT_TRUE(is_refused("entry (1, 1) is zero", [&] { matrix.equilibrate(jacobi); }));
  EXPECT_TRUE(is_refused("has 2 entries, not 3", [&] { matrix.scale(three, two); }));
  EXPECT_TRUE(is_refused("column factors", [&] { matrix.scale(three, short_vector); }));
  EXPECT_TRUE(is_refused("another pattern", [&] { matrix.scale_rows(three, wide); }));
  EXPECT_TRUE(is_refused("square matrix", [&] { wide.equilibrate(jacobi); }));
  EXPECT_TRUE(is_refused("square matrix", [&] { wide.initialize_dof_vector(short_vector); }));
  EXPECT_TRUE(is_refused("is empty", [&] { Matrix().equilibrate(); }));
  EXPECT_TRUE(holds(matrix, arrays));
  EXPECT_TRUE(holds(wide, wide_arrays));

  Arrays infinite = arrays;
  infinite.values[2] = HUGE_VAL;
  matrix = Matrix(device, infinite);
  EXPECT_TRUE(is_refused("entry (1, 0) is inf", [&] { matrix.equilibrate(); }));
  EXPECT_TRUE(holds(matrix, infinite));
}
} // namespace sparse_matrix_tests
