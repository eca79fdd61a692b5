#pragma once

#include "mesh_data.h"

namespace solve
{
/// Reads the bytes of an MSH file of format 2 or 4.1, ASCII or binary.
MeshData read_gmsh(const std::string &bytes, unsigned int dimension);
} // namespace solve
