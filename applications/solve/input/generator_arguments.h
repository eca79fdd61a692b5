#pragma once

#include "settings.h"

namespace solve
{
/// Throws for arguments on which deal.II's generator would crash or not end, since it checks them
/// in debug mode only. Returns a low estimate of the number of cells.
double check_generator_arguments(const MeshSettings &settings, unsigned int dimension);
} // namespace solve
