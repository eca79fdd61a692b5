#pragma once

// A run in time, saved so that any number of ranks can go on with it. doc/lobatto-solve.md has the
// format. The mesh is refined globally. Both calls are collective.

#include "solution.h"

#include <array>

namespace solve
{
/// The solution, and that of the step before.
using History = std::array<HostVector, 2>;

/// The vectors have their ghost values.
template <int dim>
void write_checkpoint(const Settings &settings, const dealii::DoFHandler<dim> &dof_handler,
                      const Progress &progress, const History &history);

/// Fills the owned entries of `history`. Throws if the file is damaged or of another problem.
template <int dim>
Progress read_checkpoint(const Settings &settings, const dealii::DoFHandler<dim> &dof_handler,
                         History &history);
} // namespace solve
