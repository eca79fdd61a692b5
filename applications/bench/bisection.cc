// All eigenvalues of a random tridiagonal matrix, copies included, beside LAPACK on one core.

#include "benchmarks.h"
#include "noise.h"

#include <lobatto/tridiagonal.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void dsterf_(const int *n, double *diagonal, double *off_diagonal, int *info);
extern "C" void dstebz_(const char *range, const char *order, const int *n, const double *lower,
                        const double *upper, const int *first, const int *last,
                        const double *tolerance, const double *diagonal, const double *off_diagonal,
                        int *n_found, int *n_blocks, double *eigenvalues, int *blocks, int *splits,
                        double *work, int *integer_work, int *info, std::size_t range_length,
                        std::size_t order_length);
// NOLINTEND(readability-identifier-naming)

namespace bench
{
namespace
{
using Entries = std::vector<double>;

/// `dstebz` takes minutes above it.
constexpr std::size_t max_size_for_peer = 4096;

void require_success(const int info)
{
  if (info != 0)
    throw std::runtime_error("LAPACK failed with status " + std::to_string(info) + ".");
}

Entries by_ql_iteration(Entries diagonal, Entries off_diagonal)
{
  const int n = static_cast<int>(diagonal.size());
  int info = 0;
  dsterf_(&n, diagonal.data(), off_diagonal.data(), &info);
  require_success(info);
  return diagonal;
}

void run_dstebz(const Entries &diagonal, const Entries &off_diagonal)
{
  const std::size_t size = diagonal.size();
  const int n = static_cast<int>(size);
  const double unused = 0, default_tolerance = 0;
  int n_found = 0, n_blocks = 0, info = 0;
  Entries eigenvalues(size), work(4 * size);
  std::vector<int> blocks(size), splits(size), integer_work(3 * size);
  dstebz_("A", "E", &n, &unused, &unused, &n, &n, &default_tolerance, diagonal.data(),
          off_diagonal.data(), &n_found, &n_blocks, eigenvalues.data(), blocks.data(),
          splits.data(), work.data(), integer_work.data(), &info, 1, 1);
  require_success(info);
}

template <typename Number>
void time_bisection_in(const Run &run, const std::size_t n)
{
  std::vector<Number> diagonal(n), off_diagonal(n - 1), eigenvalues;
  for (std::size_t i = 0; i < n; ++i)
    diagonal[i] = static_cast<Number>(noise(i));
  for (std::size_t i = 0; i + 1 < n; ++i)
    off_diagonal[i] = static_cast<Number>(noise(i, 1));
  const double seconds = run.stopwatch.median(
      [&] { eigenvalues = lobatto::tridiagonal_eigenvalues(run.device, diagonal, off_diagonal); });

  const Entries d(diagonal.begin(), diagonal.end()), e(off_diagonal.begin(), off_diagonal.end());
  Row row = run.row(run.kernel).count("rows", n).number("ms", 1e3 * seconds);
  if (n <= max_size_for_peer && !run.device.is_gpu()) {
    const double peer_seconds = run.stopwatch.median([&] { run_dstebz(d, e); });
    row.number("dstebz_ms", 1e3 * peer_seconds).number("speed-up", peer_seconds / seconds);
  }

  Entries expected;
  row.number("dsterf_ms", 1e3 * run.stopwatch.once([&] { expected = by_ql_iteration(d, e); }));
  double error = 0;
  for (std::size_t k = 0; k < n; ++k)
    if (const double difference = std::abs(eigenvalues.at(k) - expected[k]); !(difference <= error))
      error = std::isnan(difference) ? std::numeric_limits<double>::infinity() : difference;
  run.report.add(row.check(error / std::max(-expected.front(), expected.back()),
                           run.is_double() ? 1e-13 : 1e-6));
}
} // namespace

void time_bisection(const Run &run, const std::size_t n_rows)
{
  if (run.is_double())
    time_bisection_in<double>(run, n_rows);
  else
    time_bisection_in<float>(run, n_rows);
}
} // namespace bench
