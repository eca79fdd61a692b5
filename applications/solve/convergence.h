#pragma once

#include "report.h"

#include <lobatto/multigrid.h>

namespace solve
{
struct LinearSystem
{
  const lobatto::Operator<double> &A;
  const lobatto::Multigrid<double> &M;
  const lobatto::Vector<double> &b;
  /// 1 on the DoFs that are not constrained, else 0.
  const lobatto::Vector<double> &ones;
  /// `ones` spans the kernel of A.
  bool is_singular;
  bool needs_fgmres = false;
};

/// Runs CG or FGMRES from x = 0, and checks its result. Throws if it gives up, and if it
/// `may_warn`, does so if it ends with a solution that misses the tolerance. Collective.
Convergence solve_to_tolerance(const LinearSystem &system, lobatto::Vector<double> &x,
                               const SolverSettings &settings, bool may_warn = true);

lobatto::Vector<double> ones_on_free_dofs(const lobatto::Space &space);

lobatto::MultigridData multigrid_options(const SolverSettings &settings);
} // namespace solve
