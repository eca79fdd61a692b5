#include "base/phases.h"

#include <chrono>
#include <utility>

namespace lobatto::internal
{
namespace
{
struct PhaseClock
{
  /// Returns the phase that ends.
  Phase enter(const Phase next)
  {
    const auto now = std::chrono::steady_clock::now();
    if (current != Phase::none)
      seconds[std::size_t(current)] += std::chrono::duration<double>(now - start).count();
    start = now;
    return std::exchange(current, next);
  }

  PhaseSeconds seconds{};
  Phase current = Phase::none;
  std::chrono::steady_clock::time_point start;
};

thread_local PhaseClock phase_clock;
} // namespace

PhaseSeconds phase_seconds(const PhaseSeconds &before)
{
  PhaseSeconds seconds = phase_clock.seconds;
  for (std::size_t k = 0; k < seconds.size(); ++k)
    seconds[k] -= before[k];
  return seconds;
}

Phase current_phase()
{
  return phase_clock.current;
}

PhaseScope::PhaseScope(const Phase phase) : outer(phase_clock.enter(phase)) {}

PhaseScope::~PhaseScope()
{
  phase_clock.enter(outer);
}
} // namespace lobatto::internal
