#pragma once

#include "backend/portable/hanging_nodes.h"
#include "space/bricks.h"

namespace lobatto::internal
{
/// Bricks of one group and kind, which one launch runs. Without `ties` their cells are one batch,
/// brick after brick.
struct BrickBatch : Batch
{
  Size group = 0;
  /// Each brick is the refinement of one straight cell.
  bool one_map = false;
  /// They are families with a `FamilyMask`.
  bool hanging = false;
  /// In the group, ascending.
  std::vector<Index> numbers = {};
  /// With `one_map`, if they are multilinear: each brick's numbers for that geometry, in units of
  /// its cells.
  std::vector<double> maps = {};
};

/// Sorts the bricks that are `intact`, and that a kernel can take, into batches, and makes their
/// cells' `kinds` agree with those. Bricks with a mask in `hanging` are families.
void sort_bricks(const Mesh &mesh, int degree, const BrickGroup &group, Size group_number,
                 const std::vector<bool> &intact, const std::vector<FamilyMask> &hanging,
                 ElementKinds &kinds, std::vector<BrickBatch> &batches);
} // namespace lobatto::internal
