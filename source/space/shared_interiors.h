#pragma once

#include "space/restriction.h"

namespace lobatto::internal
{
/// Inner DoFs are finished by their one cell or brick, unless a constraint or another rank ties
/// them to others.
struct SharedInteriors
{
  /// Also sets the restriction's `is_constrained` and `end_of_exclusive`.
  SharedInteriors(const Numbering &numbering, const SubstitutionsView &constraints,
                  Restriction &restriction);

  /// The single cells that have such.
  std::vector<Index> cells;
  /// By group, for each brick: it has none.
  std::vector<std::vector<bool>> intact;
  /// Those of `cells`, and all from `end_of_order` on.
  std::vector<PositionRange> ranges;
  /// From here on a DoF may be repeated, and interiors are not where their numbers say.
  Index end_of_order;
};
} // namespace lobatto::internal
