#include "solvers/bisection.h"

#include "backend/bisection.h"
#include "base/fail.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lobatto::internal
{
namespace
{
void require_valid(const BisectionData &data, const Size n)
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
std::vector<double> find_eigenvalues(Backend &backend, const ScaledTridiagonal &matrix,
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
} // namespace

template <typename Number>
std::vector<Number> selected_eigenvalues(Backend &backend, const ScaledTridiagonal &matrix,
                                         const BisectionData &data)
{
  require_valid(data, matrix.size());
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

template std::vector<float> selected_eigenvalues(Backend &, const ScaledTridiagonal &,
                                                 const BisectionData &);
template std::vector<double> selected_eigenvalues(Backend &, const ScaledTridiagonal &,
                                                  const BisectionData &);
} // namespace lobatto::internal
