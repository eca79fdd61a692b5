#pragma once

#include "settings.h"

#include <iosfwd>

namespace solve
{
/// Solves, refines and writes as the settings say, and shows its progress on `out`. Collective.
void simulate(const Settings &settings, std::ostream &out);
} // namespace solve
