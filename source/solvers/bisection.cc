#include "solvers/bisection.h"

#include <lobatto/tridiagonal.h>

#include "backend/bisection.h"
#include "base/fail.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lobatto
{
using namespace internal;

namespace
{
template <typename Number>
double largest_finite_entry(const std::vector<Number> &entries, const char *name)
{
  double largest = 0;
  for (Size i = 0; i < entries.size(); ++i) {
    if (!std::isfinite(entries[i]))
      fail("The tridiagonal matrix is not finite: ", name, "[", i, "] is ", entries[i], ".");
    largest = std::max<double>(largest, std::abs(entries[i]));
  }
  return largest;
}

/// A checked copy in double, scaled by a power of two so that its largest entry is in [1/2, 1).
class ScaledMatrix
{
public:
  template <typename Number>
  ScaledMatrix(const std::vector<Number> &given_diagonal, const std::vector<Number> &off_diagonal)
      : diagonal(given_diagonal.size()), left(given_diagonal.size() + 1)
  {
    require(!diagonal.empty(), "The diagonal of the tridiagonal matrix is empty.");
    require(off_diagonal.size() + 1 == size(), "The off_diagonal has ", off_diagonal.size(),
            " entries, but a diagonal of ", size(), " needs ", size() - 1, ".");
    std::frexp(std::max(largest_finite_entry(given_diagonal, "diagonal"),
                        largest_finite_entry(off_diagonal, "off_diagonal")),
               &exponent);
    for (Size i = 0; i < size(); ++i) {
      diagonal[i] = scale(given_diagonal[i]);
      left[i] = i > 0 ? std::abs(scale(off_diagonal[i - 1])) : 0;
    }
  }

  Size size() const { return diagonal.size(); }
  double scale(const double x) const { return std::ldexp(x, -exponent); }
  double unscale(const double x) const { return std::ldexp(x, exponent); }

  std::pair<double, double> gershgorin_bounds() const
  {
    double lower = diagonal[0], upper = diagonal[0];
    for (Size i = 0; i < size(); ++i) {
      lower = std::min(lower, diagonal[i] - left[i] - left[i + 1]);
      upper = std::max(upper, diagonal[i] + left[i] + left[i + 1]);
    }
    return {lower, upper};
  }

  /// By the pivots of T − shift. Slower than the kernels' count, but right for a shift that is
  /// exactly an eigenvalue of a decoupled row.
  Size count_up_to(const double shift) const
  {
    constexpr double tiny = std::numeric_limits<double>::min();
    Size count = 0;
    double pivot = 1;
    for (Size i = 0; i < size(); ++i) {
      pivot = diagonal[i] - shift - left[i] * left[i] / pivot;
      if (std::abs(pivot) < tiny)
        pivot = -tiny;
      count += pivot < 0 ? 1 : 0;
    }
    return count;
  }

  std::vector<SturmRow> sturm_rows() const
  {
    // Rows of padding add eigenvalues at 4, above all others.
    const Size n_groups = (size() - 1) / sturm_steps_per_rescaling + 1;
    std::vector<SturmRow> rows(n_groups * sturm_steps_per_rescaling, {4, min_sturm_coupling});
    for (Size i = 0; i < size(); ++i)
      rows[i] = {diagonal[i], std::max(left[i] * left[i], min_sturm_coupling)};
    return rows;
  }

private:
  std::vector<double> diagonal;
  /// The magnitude of the entry left of the diagonal, with zeros at both ends.
  std::vector<double> left;
  int exponent = 0;
};

void check(const BisectionData &data, const Size n)
{
  require(data.tolerance >= 0, "The tolerance is ", data.tolerance, ", but must be 0 or more.");
  require(!data.index_range || !data.interval,
          "Select eigenvalues by index_range or by interval, not by both.");
  if (data.index_range) {
    const auto [first, end] = *data.index_range;
    require(first < end, "The index_range [", first, ", ", end, ") is empty or reversed.");
    require(end <= n, "The index_range [", first, ", ", end, ") goes beyond the matrix's ", n,
            " eigenvalues.");
  }
  if (data.interval) {
    const auto [lower, upper] = *data.interval;
    require(lower < upper, "The interval (", lower, ", ", upper, "] is empty or reversed.");
  }
}

/// The eigenvalues from `first` to before `end`, which lie in [lower, upper], all as scaled.
std::vector<double> find_eigenvalues(Backend &backend, const ScaledMatrix &matrix,
                                     const std::pair<Size, Size> &indices,
                                     const std::pair<double, double> &bounds,
                                     const double tolerance)
{
  const auto [first, end] = indices;
  const auto [lower, upper] = bounds;
  if (first >= end)
    return {};
  const std::vector<SturmRow> rows = matrix.sturm_rows();
  std::vector<double> eigenvalues(end - first);
  const BisectionTask task{rows.data(), rows.size(),   first,     end - first,
                           lower,       upper - lower, tolerance, eigenvalues.data()};
  if (Gpu *gpu = backend.gpu())
    bisect(*gpu, task);
  else
    LOBATTO_DISPATCH(bisect(task));
  // Rounding may swap the members of a cluster.
  std::sort(eigenvalues.begin(), eigenvalues.end());
  return eigenvalues;
}

template <typename Number>
std::vector<Number> selected_eigenvalues(Backend &backend, const ScaledMatrix &matrix,
                                         const BisectionData &data)
{
  check(data, matrix.size());
  auto indices = data.index_range.value_or(std::pair(Size(0), matrix.size()));
  auto bounds = matrix.gershgorin_bounds();
  const double norm = std::max(-bounds.first, bounds.second);
  const double tolerance =
      std::max(matrix.scale(data.tolerance), norm * std::numeric_limits<Number>::epsilon() / 4);
  if (data.interval) {
    const double lower = matrix.scale(data.interval->first);
    const double upper = matrix.scale(data.interval->second);
    indices = {matrix.count_up_to(lower), matrix.count_up_to(upper)};
    bounds = {std::max(bounds.first, lower), std::min(bounds.second, upper)};
  }

  std::vector<Number> eigenvalues;
  for (const double scaled : find_eigenvalues(backend, matrix, indices, bounds, tolerance)) {
    const double value = matrix.unscale(std::min(scaled, bounds.second));
    if (std::abs(value) > std::numeric_limits<Number>::max())
      fail("The eigenvalue with index ", indices.first + eigenvalues.size(),
           " is too large for the number type.");
    eigenvalues.push_back(static_cast<Number>(value));
  }
  return eigenvalues;
}
} // namespace

template <typename Number>
std::vector<Number> internal::all_eigenvalues(Backend &backend, const std::vector<Number> &diagonal,
                                              const std::vector<Number> &off_diagonal)
{
  return selected_eigenvalues<Number>(backend, {diagonal, off_diagonal}, {});
}

template <typename Number>
std::vector<Number>
tridiagonal_eigenvalues(const Device &device, const std::vector<Number> &diagonal,
                        const std::vector<Number> &off_diagonal, const BisectionData &data)
{
  return selected_eigenvalues<Number>(device.backend(), {diagonal, off_diagonal}, data);
}

template <typename Number>
std::pair<double, double> gershgorin_bounds(const std::vector<Number> &diagonal,
                                            const std::vector<Number> &off_diagonal)
{
  const ScaledMatrix matrix(diagonal, off_diagonal);
  const auto [lower, upper] = matrix.gershgorin_bounds();
  return {matrix.unscale(lower), matrix.unscale(upper)};
}

template <typename Number>
std::size_t sturm_count(const std::vector<Number> &diagonal,
                        const std::vector<Number> &off_diagonal, const double shift)
{
  require(!std::isnan(shift), "The shift is not a number.");
  const ScaledMatrix matrix(diagonal, off_diagonal);
  return matrix.count_up_to(matrix.scale(shift));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOBATTO_INSTANTIATE(Entries)                                                               \
  template Entries internal::all_eigenvalues(Backend &, const Entries &, const Entries &);         \
  template Entries tridiagonal_eigenvalues(const Device &, const Entries &, const Entries &,       \
                                           const BisectionData &);                                 \
  template std::pair<double, double> gershgorin_bounds(const Entries &, const Entries &);          \
  template std::size_t sturm_count(const Entries &, const Entries &, double);
// NOLINTEND(bugprone-macro-parentheses)

LOBATTO_INSTANTIATE(std::vector<float>)
LOBATTO_INSTANTIATE(std::vector<double>)
} // namespace lobatto
