#pragma once

#include <string>

namespace solve
{
/// Checks an I-DEAS file, and returns it in the spelling that deal.II reads.
std::string to_plain_unv(std::string text, unsigned int dimension);
} // namespace solve
