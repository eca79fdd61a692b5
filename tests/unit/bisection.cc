#include <lobatto/tridiagonal.h>

#include "on_each_device.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <random>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void dsterf_(const int *n, double *diagonal, double *off_diagonal, int *info);

namespace bisection_tests
{
using lobatto::testing::is_refused;
using Entries = std::vector<double>;

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr double infinity = std::numeric_limits<double>::infinity();

struct Matrix
{
  Entries diagonal, off_diagonal;
};

Entries eigenvalues(const lobatto::Device &device, const Matrix &matrix,
                    const lobatto::BisectionData &data = {})
{
  return lobatto::tridiagonal_eigenvalues(device, matrix.diagonal, matrix.off_diagonal, data);
}

lobatto::BisectionData by_index(const std::size_t first, const std::size_t end)
{
  return {{{first, end}}};
}

lobatto::BisectionData by_interval(const double lower, const double upper)
{
  return {{}, {{lower, upper}}};
}

/// By QL iteration, which shares nothing with bisection.
Entries lapack_eigenvalues(Matrix matrix)
{
  const int n = static_cast<int>(matrix.diagonal.size());
  int info = 0;
  dsterf_(&n, matrix.diagonal.data(), matrix.off_diagonal.data(), &info);
  EXPECT_EQ(info, 0);
  return matrix.diagonal;
}

Matrix toeplitz(const std::size_t n, const double diagonal, const double off_diagonal)
{
  return {Entries(n, diagonal), Entries(n - 1, off_diagonal)};
}

Entries toeplitz_eigenvalues(const std::size_t n, const long double diagonal,
                             const long double off_diagonal)
{
  Entries values;
  for (std::size_t k = 1; k <= n; ++k)
    values.push_back(static_cast<double>(diagonal - 2 * std::abs(off_diagonal) *
                                                        std::cos(k * std::acos(-1.L) / (n + 1))));
  return values;
}

Matrix random_matrix(const std::size_t n, const unsigned int seed)
{
  std::mt19937 generator(seed);
  Matrix matrix = toeplitz(n, 0, 0);
  for (Entries *entries : {&matrix.diagonal, &matrix.off_diagonal})
    for (double &entry : *entries)
      entry = std::uniform_real_distribution(-1., 1.)(generator);
  return matrix;
}

/// `tolerance` is relative to the largest expected magnitude.
template <typename Number>
void expect_close(const std::vector<Number> &actual, const Entries &expected,
                  const double tolerance)
{
  ASSERT_EQ(actual.size(), expected.size());
  EXPECT_TRUE(std::is_sorted(actual.begin(), actual.end()));
  const double norm = std::max(-expected.front(), expected.back());
  for (std::size_t k = 0; k < actual.size(); ++k)
    ASSERT_NEAR(actual[k], expected[k], tolerance * norm) << k << " of " << actual.size();
}

void expect_agreement_with_lapack(const lobatto::Device &device, const Matrix &matrix)
{
  expect_close(eigenvalues(device, matrix), lapack_eigenvalues(matrix), 1e-13);
}

LOBATTO_SUITE_ON_EACH_DEVICE(Bisection);

TEST_P(Bisection, SecondDifferencesAroundBlockSizes)
{
  for (const std::size_t n : {1, 2, 7, 8, 9, 255, 256, 257, 511, 512, 513, 550})
    for (const double s : {1., 1e8})
      expect_close(eigenvalues(device, toeplitz(n, 2 * s, -s)), toeplitz_eigenvalues(n, 2 * s, -s),
                   3 * epsilon);
}

TEST_P(Bisection, EntriesNearUnderflowAndOverflow)
{
  for (const double s : {1e-146, 1e-298, 1e155, 1.7e308})
    expect_close(eigenvalues(device, toeplitz(6, s, 1e-9 * s)),
                 toeplitz_eigenvalues(6, s, 1e-9 * s), 3 * epsilon);
  const double subnormal = std::numeric_limits<double>::denorm_min();
  EXPECT_EQ(eigenvalues(device, toeplitz(2, 3 * subnormal, subnormal)),
            (Entries{2 * subnormal, 4 * subnormal}));
}

TEST_P(Bisection, MultipleEigenvalues)
{
  EXPECT_EQ(eigenvalues(device, toeplitz(4, 1, 0), by_index(3, 4)), Entries{1});
  EXPECT_EQ(eigenvalues(device, toeplitz(3, 0, 0)), Entries(3, 0));

  // Runs of equal rows make the minors shrink as fast as they can.
  Matrix three_values = toeplitz(120, 0, 0);
  std::fill_n(three_values.diagonal.begin(), 40, -1);
  std::fill_n(three_values.diagonal.rbegin(), 40, 1);
  expect_close(eigenvalues(device, three_values), three_values.diagonal, epsilon);
}

TEST_P(Bisection, SelectsByIndex)
{
  expect_close(eigenvalues(device, {{-2, 1}, {0.5}}, by_index(0, 1)), {(-1 - std::sqrt(10.)) / 2},
               3 * epsilon);
  const Matrix matrix = random_matrix(1100, 1);
  const Entries all = lapack_eigenvalues(matrix);
  expect_close(eigenvalues(device, matrix, by_index(1087, 1100)), {all.end() - 13, all.end()},
               1e-13);
}

TEST_P(Bisection, SelectsByInterval)
{
  const Matrix matrix = random_matrix(200, 2);
  const Entries all = lapack_eigenvalues(matrix);
  const auto above = [&](const double x) { return std::upper_bound(all.begin(), all.end(), x); };
  for (const auto &[lower, upper] :
       {std::pair(-0.3, 0.9), std::pair(-infinity, -1.), std::pair(-infinity, infinity)})
    expect_close(eigenvalues(device, matrix, by_interval(lower, upper)),
                 {above(lower), above(upper)}, 1e-13);
  EXPECT_EQ(eigenvalues(device, matrix, by_interval(5, 6)), Entries());
  expect_close(eigenvalues(device, {{3, 1, 2, 4}, {0, 0, 0}}, by_interval(1, 3)), {2, 3}, epsilon);
}

TEST_P(Bisection, MeetsAGivenTolerance)
{
  const Matrix matrix = toeplitz(100, 2e6, -1e6);
  for (const double tolerance : {1e7, 1e3, 1e-3})
    expect_close(eigenvalues(device, matrix, {{}, {}, tolerance}),
                 toeplitz_eigenvalues(100, 2e6, -1e6), tolerance / 4e6);
}

TEST_P(Bisection, SinglePrecision)
{
  for (const float s : {1e-36F, 1.F, 8e37F})
    expect_close(lobatto::tridiagonal_eigenvalues(device, std::vector<float>(300, 2 * s),
                                                  std::vector<float>(299, -s)),
                 toeplitz_eigenvalues(300, 2 * s, -s), std::numeric_limits<float>::epsilon());
}

TEST_P(Bisection, RandomMatrices)
{
  for (const unsigned int n : {3, 30, 60, 100, 500, 1024, 1025})
    expect_agreement_with_lapack(device, random_matrix(n, n));
}

TEST_P(Bisection, GradedMatrices)
{
  for (const double ratio : {0.9, 0.1, 3.}) {
    Matrix matrix = random_matrix(200, 3);
    for (Entries *entries : {&matrix.diagonal, &matrix.off_diagonal})
      for (std::size_t i = 0; i < entries->size(); ++i)
        (*entries)[i] *= std::pow(ratio, i);
    expect_agreement_with_lapack(device, matrix);
  }
}

TEST_P(Bisection, ClusteredMatrices)
{
  // Copies of one block, glued by a small entry.
  const Matrix block = random_matrix(11, 4);
  for (const double glue : {0., 1e-200, 1e-15, 1e-8}) {
    Matrix matrix = toeplitz(330, 0, glue);
    for (std::ptrdiff_t start = 0; start < 330; start += 11) {
      std::copy_n(block.diagonal.begin(), 11, matrix.diagonal.begin() + start);
      std::copy_n(block.off_diagonal.begin(), 10, matrix.off_diagonal.begin() + start);
    }
    expect_agreement_with_lapack(device, matrix);
  }
}

Matrix read_matrix(const std::filesystem::path &path)
{
  std::ifstream file(path);
  std::size_t n = 0, index = 0;
  file >> n;
  Matrix matrix{Entries(n), Entries(n)};
  for (std::size_t i = 0; i < n; ++i)
    file >> index >> matrix.diagonal[i] >> matrix.off_diagonal[i];
  EXPECT_TRUE(file);
  matrix.off_diagonal.resize(n - 1);
  return matrix;
}

TEST_P(Bisection, MatricesOfSTCollection)
{
  const char *data = std::getenv("LOBATTO_TEST_DATA");
  const auto folder = std::filesystem::path(data != nullptr ? data : "") / "tridiagonal";
  if (!std::filesystem::is_directory(folder))
    GTEST_SKIP() << "LOBATTO_TEST_DATA names no folder that holds tridiagonal/";
  int n_matrices = 0;
  for (const auto &file : std::filesystem::directory_iterator(folder))
    if (file.path().extension() == ".dat") {
      SCOPED_TRACE(file.path());
      expect_agreement_with_lapack(device, read_matrix(file.path()));
      ++n_matrices;
    }
  EXPECT_GT(n_matrices, 0);
}

TEST_P(Bisection, RefusesBadInputByName)
{
  const auto refuses = [&](const char *words, const Matrix &matrix,
                           const lobatto::BisectionData &data = {}) {
    return is_refused(words, [&] { eigenvalues(device, matrix, data); });
  };
  const Matrix good = toeplitz(3, 2, -1);
  EXPECT_TRUE(refuses(" diagonal[1] is nan", {{1, std::nan(""), 1}, {0, 0}}));
  EXPECT_TRUE(refuses("off_diagonal[0] is -inf", {{1, 1}, {-infinity}}));
  EXPECT_TRUE(refuses("diagonal of the tridiagonal matrix is empty", {}));
  EXPECT_TRUE(refuses("off_diagonal has 2 entries", {{1, 1}, {1, 1}}));
  EXPECT_TRUE(refuses("index_range [1, 1) is empty", good, by_index(1, 1)));
  EXPECT_TRUE(refuses("index_range [2, 1) is empty or reversed", good, by_index(2, 1)));
  EXPECT_TRUE(refuses("index_range [0, 4) goes beyond", good, by_index(0, 4)));
  EXPECT_TRUE(refuses("interval (1, 1] is empty", good, by_interval(1, 1)));
  EXPECT_TRUE(refuses("interval (2, 1] is empty or reversed", good, by_interval(2, 1)));
  EXPECT_TRUE(refuses("interval (nan, 1]", good, by_interval(std::nan(""), 1)));
  EXPECT_TRUE(refuses("not by both", good, {{{0, 1}}, {{0., 1.}}}));
  EXPECT_TRUE(refuses("tolerance is -1", good, {{}, {}, -1}));
  EXPECT_TRUE(refuses("index 1 is too large", toeplitz(2, 1.5e308, 1.5e308)));
}

TEST(Gershgorin, BoundsAreTheEndsOfTheOutermostDiscs)
{
  EXPECT_EQ(lobatto::gershgorin_bounds<double>({1, -2, 7}, {-3, 0.5}), std::pair(-5.5, 7.5));
  EXPECT_EQ(lobatto::gershgorin_bounds<float>({3}, {}), std::pair(3., 3.));
}

TEST(SturmCount, CountsEigenvaluesUpToTheShift)
{
  const Matrix matrix = random_matrix(50, 5);
  const Entries all = lapack_eigenvalues(matrix);
  for (std::size_t k = 1; k < all.size(); ++k)
    EXPECT_EQ(lobatto::sturm_count(matrix.diagonal, matrix.off_diagonal, (all[k - 1] + all[k]) / 2),
              k);
  EXPECT_EQ(lobatto::sturm_count<double>({1, 2, 2, 3}, {0, 0, 0}, 2), 3U);
  EXPECT_TRUE(is_refused("shift", [] { lobatto::sturm_count<double>({1}, {}, std::nan("")); }));
}
} // namespace bisection_tests
