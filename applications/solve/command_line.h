#pragma once

#include "settings.h"

#include <string>
#include <vector>

namespace solve
{
/// The text of `--help`.
extern const char *const usage;

/// The parameter file's settings, or the defaults, with the options applied to them.
Settings settings_from_arguments(const std::vector<std::string> &arguments);
} // namespace solve
