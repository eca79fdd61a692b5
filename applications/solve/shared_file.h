#pragma once

#include "input/files.h"

namespace solve
{
/// One file for all ranks, which replaces `path` once it is complete. The ranks that have a
/// `writer` take turns at its end, since MPI's own file calls do not report a full disk.
/// Collective.
void write_in_turns(const std::filesystem::path &path, const Writer &writer);
} // namespace solve
