#pragma once

#include "mesh/cell_gathering.h"
#include "space/numbering.h"

namespace lobatto::internal
{
/// The same DoFs and constraints on the hosts, with the lists on `backend`. Collective.
Numbering gather_numbering(const CellGathering &gathering, const Numbering &spread,
                           Backend &backend);

/// From a rank's own numbers, of which it has `n_owned`, to its host's. Collective.
Numbering::Inhomogeneities gather_inhomogeneities(const Gathering &gathering, Index n_owned,
                                                  const Numbering::Inhomogeneities &values);
} // namespace lobatto::internal
