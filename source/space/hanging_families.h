#pragma once

#include "space/bricks.h"
#include "space/hanging_matcher.h"

namespace lobatto::internal
{
/// By cell: its mask, and which of the `HangingMatches` is its own. Empty if no cell hangs.
struct HangingCellMasks
{
  std::vector<HangingMask> masks;
  std::vector<Index> replaced;
};

/// Writes the shells of a group's families whose children hang, and returns a mask for each brick.
/// Other bricks with such cells, and families whose children disagree, are no longer `intact`.
std::vector<FamilyMask> resolve_families(const Mesh &mesh, int degree, const Numbering &numbering,
                                         const SubstitutionsView &constraints,
                                         const Index *positions, const BrickGroup &group,
                                         const HangingMatches &matches,
                                         const HangingCellMasks &cells, const ElementKinds &kinds,
                                         std::vector<bool> &intact, Index *shells);
} // namespace lobatto::internal
