#pragma once

#include "setup/vector_layout.h"

#include <deal.II/base/index_set.h>

namespace lobatto::internal
{
inline dealii::IndexSet owned_set(const VectorLayout &layout)
{
  dealii::IndexSet set(layout.size);
  for (const auto &[begin, end] : layout.owned_ranges)
    set.add_range(begin, end);
  set.compress();
  return set;
}
} // namespace lobatto::internal
