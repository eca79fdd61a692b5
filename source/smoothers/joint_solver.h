#pragma once

#include "smoothers/chains.h"
#include "smoothers/joint_network.h"

#include <optional>

namespace lobatto::internal
{
/// Eliminates a `JointNetwork` in rounds, of which there is about one for each depth of
/// refinement. Nothing here communicates.
template <typename Number>
class JointSolver
{
public:
  JointSolver(Backend &backend, JointNetwork network);

  /// In place, on the device. Dependent nodes pass their entries on, and get their masters' values.
  void solve(Number *x);

private:
  struct Round
  {
    // The dependent nodes that leave before the chains, and their compressed rows.
    Buffer<Index> dependents, masters;
    Buffer<Size> starts;
    Buffer<double> weights;
    std::optional<Chains<Number>> chains;
  };

  // Each takes nodes out of `remaining`, and returns whether there were any.
  bool retire_dependents(JointNetwork &network, DofSet &remaining, Round &round) const;
  bool eliminate_chains(JointNetwork &network, DofSet &remaining, Round &round) const;

  Backend &backend;
  std::vector<Round> rounds;
};
} // namespace lobatto::internal
