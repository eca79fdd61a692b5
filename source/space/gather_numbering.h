#pragma once

#include "mesh/cell_gathering.h"
#include "space/numbering.h"

namespace lobatto::internal
{
/// The same DoFs and constraints on the hosts, with the lists on `backend`. Collective.
Numbering gather_numbering(const CellGathering &gathering, const Numbering &spread,
                           Backend &backend);
} // namespace lobatto::internal
