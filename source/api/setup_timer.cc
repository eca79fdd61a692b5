#include <lobatto/setup_timer.h>

#include "base/phases.h"

namespace lobatto
{
SetupTimer::SetupTimer()
{
  const internal::PhaseSeconds seconds = internal::phase_seconds();
  start.assign(seconds.begin(), seconds.end());
}

std::vector<SetupTimer::Phase> SetupTimer::phases() const
{
  const internal::PhaseSeconds seconds = internal::phase_seconds();
  std::vector<Phase> result;
  for (std::size_t k = 0; k < start.size(); ++k)
    result.push_back({internal::phase_names.at(k), seconds.at(k) - start[k]});
  return result;
}
} // namespace lobatto
