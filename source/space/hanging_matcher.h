#pragma once

#include "backend/elementwise/hanging_entries.h"
#include "mesh/mesh.h"
#include "space/numbering.h"

#include <vector>

namespace lobatto::internal
{
/// For some cells, the mask that reproduces all their constraints, if there is one.
struct HangingMatches
{
  /// `cells` are children. `constraints` are the numbering's, on the device.
  HangingMatches(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
                 const SubstitutionsView &constraints, const std::vector<Index> &cells);

  // In the order of `cells`.
  std::vector<HangingMatch> matches;
  /// Free DoFs or `no_index`, with the parent's nodes where the mask says so.
  Buffer<Index> lists;
};
} // namespace lobatto::internal
