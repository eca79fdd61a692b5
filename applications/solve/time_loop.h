#pragma once

#include "equation.h"
#include "solution.h"

namespace solve
{
/// Throws if the run would overwrite a checkpoint that it was not told to go on from. Collective.
void require_no_stray_checkpoint(const Settings &settings);

/// Runs the heat equation from its start or its checkpoint to its end, with the series and the
/// checkpoints. `values` are those of `solution`, and get the last field. Collective.
template <int dim>
Progress run_in_time(const Settings &settings, Equation<dim> &equation,
                     const typename Equation<dim>::Domain &domain, const lobatto::Space &space,
                     const Solution<dim> &solution, HostVector &values, std::ostream &out);
} // namespace solve
