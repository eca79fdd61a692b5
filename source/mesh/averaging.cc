#include "mesh/averaging.h"

#include "mesh/grid_index.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// The part of [0, 1] that is nearer to `points[i]` than to the others.
std::pair<double, double> surroundings(const std::vector<double> &points, const Size i)
{
  std::pair<double, double> interval(0, 1);
  for (const double other : points)
    if (other < points[i])
      interval.first = std::max(interval.first, (other + points[i]) / 2);
    else if (other > points[i])
      interval.second = std::min(interval.second, (other + points[i]) / 2);
  return interval;
}
} // namespace

Matrix overlap_weights(const Rule &coarse, const Rule &fine, const int n_halves)
{
  const int n_fine = static_cast<int>(fine.points.size());
  Matrix weights(static_cast<int>(coarse.points.size()), n_halves * n_fine);
  for (int i = 0; i < weights.n_rows; ++i) {
    const auto [low, high] = surroundings(coarse.points, i);
    for (int j = 0; j < weights.n_columns; ++j) {
      const auto [fine_low, fine_high] = surroundings(fine.points, j % n_fine);
      const int half = j / n_fine;
      weights(i, j) = std::max(0., std::min(high, (half + fine_high) / n_halves) -
                                       std::max(low, (half + fine_low) / n_halves)) /
                      (high - low);
    }
  }
  return weights;
}

std::vector<double> average_onto_coarse_points(const Matrix &overlap, const int dim,
                                               const int width,
                                               const std::vector<const double *> &children)
{
  const int n = overlap.n_columns, n_fine = children.size() > 1 ? n / 2 : n;
  std::vector<double> joined(Size(width) * power(n, dim));
  for (int i = 0; i < power(n, dim); ++i) {
    GridPoint point = grid_point(i, n);
    int child = 0;
    for (int d = 0; d < dim; ++d) {
      child |= point[d] / n_fine << d;
      point[d] %= n_fine;
    }
    if (children[child] != nullptr)
      std::copy_n(children[child] + Size(width) * grid_index(point, n_fine), width,
                  &joined[Size(width) * i]);
  }
  return apply_tensor_product(overlap, dim, width, std::move(joined));
}
} // namespace lobatto::internal
