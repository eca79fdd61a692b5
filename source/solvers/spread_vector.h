#pragma once

#include "setup/gathering.h"
#include "setup/level.h"

namespace lobatto::internal
{
/// A vector of a level before its `Gathering`, which moves to and from the gathered level. Its
/// entries travel as the ghosts of their host would. Calls are collective.
template <typename Number>
class SpreadVector
{
public:
  SpreadVector(const Level &spread, const Gathering &gathering, const Level &gathered);

  SpreadVector(const SpreadVector &) = delete;
  SpreadVector &operator=(const SpreadVector &) = delete;
  ~SpreadVector() = default;

  Number *data() { return entries.data(); }

  void gather_into(Number *gathered);

  /// Returns `data()`.
  const Number *spread_from(const Number *gathered);

private:
  Backend &backend;
  Size n_gathered;
  Buffer<Number> entries;
  GhostPlan plan;
  std::unique_ptr<GhostExchange<Number>> exchange;
};
} // namespace lobatto::internal
