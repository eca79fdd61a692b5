#pragma once

#include "space/function_space.h"

#include <vector>

namespace lobatto::internal
{
/// Of a mixed space, only the components before the first discontinuous one have terms on faces.
Index n_components_on_faces(const FunctionSpace &space);

/// The ends of a line are 1D elements with one node.
Basis basis_on_faces(const Basis &basis, int dim);

/// Faces of a continuous space as elements of one dimension less, for the first so many components.
std::shared_ptr<const ElementSet> face_elements(const FunctionSpace &space,
                                                const std::vector<Face> &faces, Index n_components);
} // namespace lobatto::internal
