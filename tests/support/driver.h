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
} // namespace lobatto::testing
