#pragma once

#include "support/settings.h"

#include <functional>

namespace lobatto::testing
{
/// The body of a driver's `main`: starts MPI and calls `run_case` for each case of the parameter
/// file that is the only argument. Returns the exit status.
int run_driver(int argc, char **argv, const std::function<void(const Settings &)> &run_case);
} // namespace lobatto::testing
