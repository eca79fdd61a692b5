#pragma once

#include "settings.h"

#include <iosfwd>

namespace solve
{
Settings default_settings();

/// Relative paths in the file are made relative to the working folder.
Settings read_parameter_file(const std::filesystem::path &path);

/// A parameter file that runs as it is, with a comment on every parameter.
void print_parameter_template(std::ostream &out);
} // namespace solve
