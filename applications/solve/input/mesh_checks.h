#pragma once

#include <string>

// deal.II's readers trust a file's counts and indices: they crash on one that is cut off, and drop
// cells or coordinates of the other dimension. Each check here throws with the cause first.

namespace solve
{
void check_ucd(const std::string &text, unsigned int dimension);
void check_xda(const std::string &text, unsigned int dimension);
void check_tecplot(const std::string &text, unsigned int dimension);
} // namespace solve
