#pragma once

#include "deal_ii/cell_selection.h"
#include "space/numbering.h"

namespace lobatto::internal
{
/// A `Numbering::read_continuous` for `mesh`, which has these cells. It may be called while that is
/// current.
template <int dim>
std::function<Numbering(int, Index)> continuous_reader(const CellSelection<dim> &cells,
                                                       std::shared_ptr<const Mesh> mesh,
                                                       const Communicator &ranks);
} // namespace lobatto::internal
