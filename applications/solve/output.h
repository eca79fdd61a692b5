#pragma once

#include "solution.h"

namespace solve
{
/// Throws unless all files of the run can be written, and none is an input. Collective.
void require_writable_output(const Settings &settings);

/// Writes the solution of a cycle, counted from 1, with high-order cells. Collective.
template <int dim>
void write_solution(const Solution<dim> &solution, const Settings &settings, unsigned int cycle);

/// Writes the JSON summary, if the settings ask for it. Collective.
void write_summary(const RunResult &run, const Settings &settings);
} // namespace solve
