#pragma once

#include "backend/elementwise/constraint_entries.h"
#include "space/restriction.h"

namespace lobatto::internal
{
/// The owned entries that a product sums: all but the interiors that one cell or brick finishes.
/// Nothing here communicates.
class SummedPositions
{
public:
  /// `finishes[b]` tells whether the bricks of batch b do. Those beyond its end do not.
  SummedPositions(const Restriction &restriction, const std::vector<bool> &finishes);

  Size size() const { return listed.size() + n_rest; }
  Index lowest() const { return lowest_position; }
  SummedView view() const
  {
    return {listed.data(), static_cast<Index>(listed.size()), first_of_rest};
  }

  /// Readies `sums` for a product: see `StartSums`.
  template <typename Number>
  void start(const Restriction &restriction, Number *sums, const Number *x) const;

private:
  Buffer<Index> listed;
  Index first_of_rest, n_rest, lowest_position;
};
} // namespace lobatto::internal
