#pragma once

// Levels that are matrices and have no mesh. All calls are collective.

#include "multigrid/direct_solver.h"
#include "solvers/v_cycle.h"
#include "sparse/host_rows.h"

#include <lobatto/solver_options.h>

namespace lobatto::internal
{
/// What follows a level of the mesh, on the host. Each level's rows are numbered rank by rank, and
/// those of the first prolongation are positions.
struct AssembledLevels
{
  /// From each level to the one before.
  std::vector<HostRows<double>> prolongations;
  /// Of all but the last.
  std::vector<HostRows<double>> matrices;
  CoarseSystem last;
};

/// A layout for one of them, on the device of `finer`.
Layout consecutive_layout(const VectorLayout &finer, Index n_owned);

/// Completes the cycle's last stage, which lacks its transfer, and adds the stages, the vectors and
/// the coarse solver.
template <typename Number>
void append_levels(VCycle<Number> &cycle, AssembledLevels levels, ChebyshevData smoother);
} // namespace lobatto::internal
