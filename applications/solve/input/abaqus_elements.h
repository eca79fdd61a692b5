#pragma once

#include "abaqus_syntax.h"
#include "mesh_builder.h"

namespace solve::abaqus
{
/// Of an *Element block. Throws for a type that is not supported.
ElementType element_type_of(const Block &block);

/// From Abaqus's order of the nodes.
std::vector<long> in_gmsh_order(const std::vector<long> &nodes, const ElementType &type);

/// The corners of the faces S1, S2, ... of a quadrilateral or hexahedron. Other shapes have none.
const std::vector<std::vector<unsigned int>> &faces_of(const Shape &shape);
} // namespace solve::abaqus
