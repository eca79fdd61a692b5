#pragma once

#include <map>
#include <string>

namespace lobatto::testing
{
/// Defining one makes `card-tests NAME` run it. It returns the program's status.
struct Command
{
  Command(const char *name, int (*run)()) { all()[name] = run; }

  static std::map<std::string, int (*)()> &all()
  {
    static std::map<std::string, int (*)()> by_name;
    return by_name;
  }
};

constexpr int status_skipped = 77;
} // namespace lobatto::testing
