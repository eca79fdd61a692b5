#pragma once

#include "mesh_data.h"

namespace solve
{
/// Reads the mesh of an Abaqus input file, from the text that `to_clean_text` gives.
MeshData read_abaqus(const std::string &text, unsigned int dimension);
} // namespace solve
