#pragma once

#include "support/settings.h"

#include <functional>

namespace lobatto::testing
{
/// Defining one makes `lobatto-tests NAME` run it, with MPI started.
struct Driver
{
  /// Takes a parameter file as its argument, and calls `run_case` for each of its cases.
  Driver(const char *name, void (*run_case)(const Settings &));

  /// Takes no argument.
  Driver(const char *name, void (*run)());
};

/// Runs the case; or if it has `draws`, as many random ones, which are quiet unless they fail.
void run_or_draw(const Settings &settings, Settings (*draw)(int seed),
                 void (*run_one)(const Settings &));
} // namespace lobatto::testing
