#pragma once

#include "space/function_space.h"

#include <vector>

namespace lobatto::internal
{
/// How many components come before the first discontinuous one. Only these have nodes on faces.
Index n_components_on_faces(const FunctionSpace &space);

/// Faces as elements of one dimension less, for the first so many components. The ends of a 1D mesh
/// are 1D elements with one node.
std::shared_ptr<const ElementSet> face_elements(const FunctionSpace &space,
                                                const std::vector<Face> &faces, Index n_components);
} // namespace lobatto::internal
