#pragma once

#include "backend/portable/hanging_nodes.h"
#include "mesh/element_order.h"

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// The index lists of cells or faces, with their constraints resolved, on the host.
struct ResolvedLists
{
  using Reader = std::function<void(Index element, Index *indices)>;

  Index n_components = 1;
  /// The number of indices of an element, [component][node].
  Size width = 0;
  /// Writes an element's indices. Most follow from other arrays, and are not stored.
  Reader read;
  /// The same with no constraint resolved.
  Reader read_plain;
  std::vector<HangingMask> masks;
  std::vector<ElementKind> kinds;
};
} // namespace lobatto::internal
