#pragma once

#include "backend/portable/basics.h"
#include "backend/portable/random.h"
#include "base/host_array.h"

#include <cstdint>

namespace lobatto::internal
{
/// A cell's place in the forest of refinements, which is the same on any number of ranks. A cell of
/// anisotropic refinement starts a tree of its own.
struct TreePosition
{
  std::uint64_t root;
  /// The child numbers from the root down, `dim` bits each, the last one lowest.
  std::uint64_t path;
  int depth;

  int child_number(const int dim) const { return static_cast<int>(path % (1U << dim)); }

  TreePosition ancestor(const int dim, const int generations) const
  {
    return {root, path >> (dim * generations), depth - generations};
  }

  bool operator==(const TreePosition &other) const
  {
    return root == other.root && path == other.path && depth == other.depth;
  }

  std::uint64_t hash() const { return scramble(scramble(root + depth) ^ path); }
};

using Tree = HostArray<TreePosition>;

/// Whether the cells from `first` on are all the descendants of one cell, `generations` below it.
inline bool starts_uniform_block(const Tree &tree, const int dim, const Size first,
                                 const int generations)
{
  const Size count = Size(1) << (dim * generations);
  if (tree[first].depth < generations || (tree[first].path & (count - 1)) != 0 ||
      first + count > tree.size())
    return false;
  for (Size k = 1; k < count; ++k)
    if (const TreePosition &cell = tree[first + k]; cell.root != tree[first].root ||
                                                    cell.depth != tree[first].depth ||
                                                    cell.path != tree[first].path + k)
      return false;
  return true;
}
} // namespace lobatto::internal
