#pragma once

#include "algebra/vector_layout.h"

#include <deal.II/base/index_set.h>

namespace lobatto::internal
{
inline OwnedNames names_of(const dealii::IndexSet &owned)
{
  if (owned.n_intervals() == 1)
    return {owned.nth_index_in_set(0), static_cast<Index>(owned.n_elements())};
  std::vector<GlobalIndex> names;
  names.reserve(owned.n_elements());
  for (const GlobalIndex name : owned)
    names.push_back(name);
  return names;
}

inline dealii::IndexSet owned_set(const VectorLayout &layout)
{
  dealii::IndexSet set(layout.size);
  for (const auto &[begin, end] : layout.owned.ranges())
    set.add_range(begin, end);
  set.compress();
  return set;
}
} // namespace lobatto::internal
