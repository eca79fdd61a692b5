#pragma once

#include "solution.h"

namespace solve
{
/// Throws unless all files of the run can be written, and none is an input. Collective.
void require_writable_output(const Settings &settings);

/// For a cycle, counted from 1.
std::filesystem::path solution_path(const OutputSettings &output, unsigned int cycle);

/// The solution file is a .pvd file, which names one .vtu file for each of some time steps.
bool is_series(const OutputSettings &output);
std::filesystem::path frame_path(std::filesystem::path series, unsigned int step);

/// Collective.
void write_series(const std::filesystem::path &path, const Progress &progress);

/// Where a run that has failed leaves its finished cycles: NAME.partial.json for NAME.json.
std::filesystem::path partial_path(std::filesystem::path path);

/// With high-order cells. Collective.
template <int dim>
void write_solution(const Solution<dim> &solution, const Settings &settings,
                    const std::filesystem::path &path);

/// As JSON, on the first rank.
void write_summary(const RunResult &run, const Settings &settings,
                   const std::filesystem::path &path);
} // namespace solve
