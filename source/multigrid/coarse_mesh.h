#pragma once

#include "mesh/mesh.h"

namespace lobatto::internal
{
/// The cells of `first_child`, as in `Coarsening`, at the points of `rule`. Those that are not
/// multilinear get their children's averaged Jacobians, which follow a curved boundary better than
/// their own vertices would.
std::shared_ptr<const Mesh> coarsen_mesh(const Mesh &fine, const Rule &fine_rule, const Rule &rule,
                                         const HostArray<Index> &first_child);
} // namespace lobatto::internal
