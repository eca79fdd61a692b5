#pragma once

#include "algebra/vector_layout.h"

#include <deal.II/base/index_set.h>

namespace lobatto::internal
{
inline OwnedNames names_of(const dealii::IndexSet &owned)
{
  std::vector<NameRange> ranges;
  for (auto range = owned.begin_intervals(); range != owned.end_intervals(); ++range)
    ranges.push_back({*range->begin(), range->last() + GlobalIndex(1)});
  return OwnedNames(ranges);
}

/// In the user's partition.
inline dealii::IndexSet owned_set(const VectorLayout &layout)
{
  dealii::IndexSet set(layout.size);
  for (const auto &[begin, end] : layout.user_owned.ranges())
    set.add_range(begin, end);
  set.compress();
  return set;
}
} // namespace lobatto::internal
