#pragma once

#include <string>
#include <vector>

namespace lobatto
{
/// Tells where set-up spends its time: in building and updating spaces, operators and
/// preconditioners, and in evaluating loads. It counts this thread's calls since it was made.
class SetupTimer
{
public:
  struct Phase
  {
    std::string name;
    double seconds;
  };

  SetupTimer();

  /// Wall times on this rank, with no overlap. All ranks have the same phases in the same order,
  /// but a later release may have others.
  std::vector<Phase> phases() const;

private:
  std::vector<double> start;
};
} // namespace lobatto
