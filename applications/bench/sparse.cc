// Scaling and products of a matrix with the pattern of a 27-point stencil, in blocks of any size.
// Each rank has its own matrix. Every entry of a result is compared with a plain loop on the host.

#include "benchmarks.h"
#include "cusparse_product.h"
#include "noise.h"

#include <lobatto/sparse_matrix.h>

#include <deal.II/lac/vector.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace bench
{
namespace
{
template <typename Number>
using Arrays = lobatto::CsrArrays<Number, int>;

/// On a periodic grid, so that every row has 27 blocks.
template <typename Number>
Arrays<Number> stencil_matrix(const double n_entries, const unsigned int block_size)
{
  const int side = std::max(3, int(std::ceil(std::cbrt(n_entries / 27 / block_size / block_size))));
  const int n = side * side * side;
  Arrays<Number> matrix{std::size_t(n), {0}, {}, {}, block_size, block_size};
  matrix.columns.reserve(std::size_t(27) * n);
  for (int row = 0; row < n; ++row) {
    for (int k = 0; k < 27; ++k) {
      const int x = (row + side + k % 3 - 1) % side, y = (row / side + side + k / 3 % 3 - 1) % side,
                z = (row / side / side + side + k / 9 - 1) % side;
      matrix.columns.push_back((z * side + y) * side + x);
    }
    std::sort(matrix.columns.end() - 27, matrix.columns.end());
    matrix.row_starts.push_back(27 * (row + 1));
  }
  matrix.values.resize(matrix.columns.size() * block_size * block_size);
  for (std::size_t k = 0; k < matrix.values.size(); ++k)
    matrix.values[k] = static_cast<Number>(noise(k));
  return matrix;
}

/// Calls `visit(row, column, position among the values)`.
template <typename Number, typename Visit>
void for_each_entry(const Arrays<Number> &matrix, const Visit &visit)
{
  const std::size_t size = matrix.block_height;
  std::size_t position = 0;
  for (std::size_t row = 0; row + 1 < matrix.row_starts.size(); ++row)
    for (int k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k)
      for (std::size_t i = 0; i < size; ++i)
        for (std::size_t j = 0; j < size; ++j)
          visit(row * size + i, matrix.columns[k] * size + j, position++);
}

template <typename Number>
class SparseBenchmark
{
public:
  SparseBenchmark(const Run &run, const double n_entries, const unsigned int block_size)
      : run(run), arrays(stencil_matrix<Number>(n_entries, block_size)), matrix(run.device, arrays),
        host_left(matrix.m()), host_right(matrix.n())
  {
    for (unsigned int i = 0; i < matrix.m(); ++i) {
      host_left[i] = static_cast<Number>(1 + noise(i, 1));
      host_right[i] = static_cast<Number>(1 + noise(i, 2));
    }
    matrix.initialize_range_vector(left);
    matrix.initialize_domain_vector(right);
    left.copy_from(host_left);
    right.copy_from(host_right);

    // The matrix's own vectors would fit into a cache.
    lobatto::Vector<Number> large;
    lobatto::SparseMatrix<Number>(run.device, Arrays<Number>{arrays.values.size() / 2})
        .initialize_domain_vector(large);
    large = 1;
    bandwidth = run.stopwatch.copy_bandwidth(large);
  }

  void time_scaling() const
  {
    lobatto::SparseMatrix<Number> result;
    time_scaling("scale-rows", true, false, result, [&] { matrix.scale_rows(left, result); });
    time_scaling("scale-columns", false, true, result,
                 [&] { matrix.scale_columns(right, result); });
    time_scaling("scale-both", true, true, result, [&] { matrix.scale(left, right, result); });
  }

  void time_product() const
  {
    dealii::Vector<double> expected(matrix.m()), actual(matrix.m());
    for_each_entry(arrays, [&](const auto row, const auto column, const auto k) {
      expected[row] += double(arrays.values[k]) * host_right[column];
    });
    lobatto::Vector<Number> y = left;
    const auto take_error = [&] {
      y.copy_to(actual);
      y = std::numeric_limits<Number>::quiet_NaN();
      actual -= expected;
      return actual.l2_norm() / expected.l2_norm();
    };

    const double seconds = run.stopwatch.median([&] { matrix.vmult(y, right); });
    double error = take_error();
    Row row = make_row(run.kernel, seconds, arrays.values.size() + 2 * matrix.m(), true, true);
    if (run.device.is_gpu())
      if (const auto peer_seconds = time_cusparse(run.stopwatch, arrays, right.data(), y.data())) {
        row.number("cusparse_ms", 1e3 * *peer_seconds).number("speed-up", *peer_seconds / seconds);
        error += take_error();
      }
    run.report.add(row.check(error, tolerance));
  }

private:
  static constexpr double tolerance = 20 * std::numeric_limits<Number>::epsilon();

  void time_scaling(const char *label, const bool rows, const bool columns,
                    const lobatto::SparseMatrix<Number> &result, const Stopwatch::Work &scale) const
  {
    const double seconds = run.stopwatch.median(scale);
    Arrays<Number> scaled;
    result.copy_to(scaled);
    double error = 0;
    for_each_entry(arrays, [&](const auto row, const auto column, const auto k) {
      const double difference =
          std::abs(scaled.values[k] - (rows ? host_left[row] : 1.) * arrays.values[k] *
                                          (columns ? host_right[column] : 1.));
      error = std::isnan(difference) ? difference : std::max(error, difference);
    });
    const std::size_t n_numbers = 2 * arrays.values.size() + matrix.m() * (rows && columns ? 2 : 1);
    run.report.add(make_row(label, seconds, n_numbers, rows, columns).check(error, tolerance));
  }

  Row make_row(const std::string &label, const double seconds, const std::size_t n_numbers,
               const bool reads_rows, const bool reads_columns) const
  {
    const std::size_t n_indices =
        (reads_rows ? arrays.row_starts.size() : 0) + (reads_columns ? arrays.columns.size() : 0);
    const double bytes = sizeof(Number) * n_numbers + sizeof(int) * n_indices;
    return run.row(label)
        .count("block", arrays.block_height)
        .count("entries", arrays.values.size())
        .number("ms", 1e3 * seconds)
        .number("Gvalue/s", 1e-9 * arrays.values.size() / seconds)
        .number("moved_MB", 1e-6 * bytes)
        .number("copy_GB/s", 1e-9 * bandwidth)
        .number("copy_share", bytes / seconds / bandwidth);
  }

  const Run &run;
  Arrays<Number> arrays;
  lobatto::SparseMatrix<Number> matrix;
  dealii::Vector<Number> host_left, host_right;
  lobatto::Vector<Number> left, right;
  double bandwidth = 0;
};

template <typename Number>
void time_in(const Run &run, const double n_entries, const unsigned int block_size)
{
  const SparseBenchmark<Number> benchmark(run, n_entries, block_size);
  if (run.kernel == "scaling")
    benchmark.time_scaling();
  else
    benchmark.time_product();
}
} // namespace

void time_sparse_matrix(const Run &run, const double n_entries, const unsigned int block_size)
{
  if (run.is_double())
    time_in<double>(run, n_entries, block_size);
  else
    time_in<float>(run, n_entries, block_size);
}
} // namespace bench
