#pragma once

#include "space/function_space.h"

#include <vector>

namespace lobatto::internal
{
/// Faces as elements of one dimension less. The ends of a 1D mesh are 1D elements with one node.
std::shared_ptr<const ElementSet> face_elements(const FunctionSpace &space,
                                                const std::vector<Face> &faces);
} // namespace lobatto::internal
