#pragma once

#include <string>

namespace solve
{
/// Checks a legacy VTK file, and writes its mesh and ids in the one layout that all versions of
/// deal.II read: format 3.0, cells before faces, and no other data.
std::string to_plain_vtk(const std::string &text, unsigned int dimension);
} // namespace solve
