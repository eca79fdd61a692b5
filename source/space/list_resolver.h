#pragma once

#include "space/restriction.h"

namespace lobatto::internal
{
/// Turns the DoFs of cells and bricks into index lists. Each takes the first of three ways that
/// reproduces its constraint: an index, a hanging-node mask, or a slot. Before, `restriction` has
/// its order, layout and ghosts. Not collective.
void resolve_lists(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
                   Restriction &restriction);
} // namespace lobatto::internal
