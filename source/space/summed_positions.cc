#include "space/summed_positions.h"

#include "backend/start_sums.h"

#include <algorithm>
#include <numeric>

namespace lobatto::internal
{
SummedPositions::SummedPositions(const Restriction &restriction, const std::vector<bool> &finishes)
    : first_of_rest(restriction.order.end_of_brick_interiors)
{
  std::vector<PositionRange> ranges = restriction.shared_interiors;
  for (Size b = 0; b < restriction.brick_batches.size(); ++b)
    if (const BrickBatch &batch = restriction.brick_batches[b];
        b >= finishes.size() || !finishes[b])
      for (const Index brick : batch.numbers)
        ranges.push_back(restriction.order.brick_interior(batch.group, brick));
  std::sort(ranges.begin(), ranges.end());
  for (; !ranges.empty() && ranges.back().second == first_of_rest; ranges.pop_back())
    first_of_rest = ranges.back().first;
  n_rest = restriction.n_owned() - first_of_rest;
  lowest_position = ranges.empty() ? first_of_rest : ranges[0].first;

  HostArray<Index> positions;
  for (const auto &[begin, end] : ranges) {
    positions.resize(positions.size() + (end - begin));
    std::iota(positions.end() - (end - begin), positions.end(), begin);
  }
  listed = Buffer<Index>(restriction.layout->backend(), positions);
}

template <typename Number>
void SummedPositions::start(const Restriction &restriction, Number *sums, const Number *x) const
{
  start_sums(restriction.layout->backend(), size(),
             StartSums<Number>{view(), sums, x, restriction.is_constrained.data()});
}

template void SummedPositions::start(const Restriction &, float *, const float *) const;
template void SummedPositions::start(const Restriction &, double *, const double *) const;
} // namespace lobatto::internal
