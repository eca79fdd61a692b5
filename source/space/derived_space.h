#pragma once

// Spaces that come from another's arrays, and not from deal.II. All calls are collective.

#include "space/function_space.h"

namespace lobatto::internal
{
/// Adds the masters of the set's DoFs, also on the ranks that own them.
void add_masters(const Numbering &numbering, DofSet &set);

/// Drops the other DoFs, and gives the owned ones these names. `kept` is counted, and has the DoFs
/// of the cells and their masters.
void keep_dofs(Numbering &numbering, const DofSet &kept, const OwnedNames &names);

HostArray<CellFlags> flags_of(const Numbering &numbering, int degree);

/// Its bricks follow from its own shapes and constraints.
std::shared_ptr<FunctionSpace>
make_derived_space(std::shared_ptr<const Mesh> mesh, Basis basis, Numbering numbering,
                   std::shared_ptr<const SpaceOrigin> origin = nullptr);
} // namespace lobatto::internal
