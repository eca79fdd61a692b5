#include "multigrid/band_factor.h"

#include "backend/loops.h"
#include "backend/mirrors.h"
#include "base/fail.h"
#include "base/lapack.h"
#include "multigrid/null_space.h"

#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
/// A number for each row that keeps the band narrow: breadth first, from a far end of each part.
std::vector<Index> band_order(const Index n, const std::vector<MatrixEntry> &entries)
{
  std::vector<Size> starts(n + 2);
  for (const MatrixEntry &entry : entries) {
    ++starts[entry.row + 2];
    ++starts[entry.column + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Index> neighbours(starts.back());
  for (const MatrixEntry &entry : entries) {
    neighbours[starts[entry.row + 1]++] = entry.column;
    neighbours[starts[entry.column + 1]++] = entry.row;
  }

  std::vector<Index> numbers(n, no_index), queue;
  const auto search_from = [&](const Index seed) {
    const auto reach = [&](const Index row) {
      if (numbers[row] != no_index)
        return;
      numbers[row] = static_cast<Index>(queue.size());
      queue.push_back(row);
    };
    Size next = queue.size();
    for (reach(seed); next < queue.size(); ++next)
      std::for_each(&neighbours[starts[queue[next]]], neighbours.data() + starts[queue[next] + 1],
                    reach);
  };
  for (Index seed = 0; seed < n; ++seed)
    if (numbers[seed] == no_index) {
      const Size first = queue.size();
      search_from(seed);
      const Index far_end = queue.back();
      for (; queue.size() > first; queue.pop_back())
        numbers[queue.back()] = no_index;
      search_from(far_end);
    }
  return numbers;
}
} // namespace

BandFactor::BandFactor(const Index n, const std::vector<MatrixEntry> &entries)
    : n(n), band_rows(band_order(n, entries)), scales(n)
{
  for (const auto &[row, column, value] : entries) {
    const auto [low, high] = std::minmax(band_rows[row], band_rows[column]);
    bandwidth = std::max(bandwidth, high - low);
    scales[low] += row == column ? value : 0;
  }
  for (double &scale : scales) {
    require(
        scale > 0,
        "The operator is not positive definite: on the coarsest level it has the diagonal entry ",
        scale, ".");
    scale = 1 / std::sqrt(scale);
  }
  std::vector<double> matrix(Size(bandwidth + 1) * n);
  for (const auto &[row, column, value] : entries) {
    const auto [low, high] = std::minmax(band_rows[row], band_rows[column]);
    matrix[Size(low) * bandwidth + high] += value * scales[low] * scales[high];
  }

  // Round-off may leave a singular matrix with a tiny pivot of either sign.
  if (factorise(matrix, 0)) {
    find_null_vectors(0, 1);
    if (null_vectors.empty())
      return;
  }
  constexpr double shift = 1e-12;
  require(factorise(matrix, shift), "The operator is not positive definite: on the coarsest level "
                                    "it has a negative eigenvalue.");
  find_null_vectors(shift, n);
}

BandInverse BandFactor::view() const
{
  return {n,
          bandwidth,
          factor.data(),
          scales.data(),
          null_vectors.data(),
          static_cast<Index>(null_vectors.size() / n)};
}

void BandFactor::substitute(double *x) const
{
  for (const bool backward : {false, true})
    view().substitute(0, n, backward, x, 1);
}

void BandFactor::solve(double *x) const
{
  std::transform(x, x + n, scales.begin(), x, std::multiplies());
  view().project(x, 1);
  substitute(x);
  view().project(x, 1);
  std::transform(x, x + n, scales.begin(), x, std::multiplies());
}

Buffer<double> BandFactor::invert(Backend &backend, const Buffer<Index> &columns) const
{
  using Step = InvertBand::Step;
  const OnDevice<const double> device_factor(backend, factor), device_scales(backend, scales),
      device_null_vectors(backend, null_vectors);
  const BandInverse inverse{n,
                            bandwidth,
                            device_factor.data(),
                            device_scales.data(),
                            device_null_vectors.data(),
                            view().n_null_vectors};
  Buffer<double> result = Buffer<double>::zeros(backend, n * columns.size());
  const auto run = [&](const Step step, const Index first, const Index last, const bool backward) {
    const bool by_entry = step == Step::outside || step == Step::scale;
    for_each(backend, columns.size() * (by_entry ? last - first : 1),
             InvertBand{step, inverse, first, last, backward, columns.data(),
                        static_cast<Index>(columns.size()), result.data()});
  };
  constexpr Index height = 16;
  const Index n_blocks = (n - 1) / height + 1;
  run(Step::start, 0, n, false);
  for (const bool backward : {false, true})
    for (Index k = 0; k < n_blocks; ++k) {
      const Index first = (backward ? n_blocks - 1 - k : k) * height;
      for (const Step step : {Step::outside, Step::inside})
        run(step, first, std::min(n, first + height), backward);
    }
  run(Step::project, 0, n, false);
  run(Step::scale, 0, n, false);
  return result;
}

bool BandFactor::factorise(const std::vector<double> &matrix, const double shift)
{
  factor = matrix;
  const int size = static_cast<int>(n), width = static_cast<int>(bandwidth), height = width + 1;
  for (Size j = 0; j < n; ++j)
    factor[j * height] += shift;
  int info = 0;
  dpbtrf_("L", &size, &width, factor.data(), &height, &info, 1);
  return info == 0;
}

void BandFactor::find_null_vectors(const double shift, const Size max_vectors)
{
  NullSpace null_space(std::vector<double>(n, 1.));
  null_space.find([&](double *x) { substitute(x); }, shift, 1e-14, max_vectors);
  null_vectors.clear();
  for (const std::vector<double> &vector : null_space.all())
    null_vectors.insert(null_vectors.end(), vector.begin(), vector.end());
}
} // namespace lobatto::internal
