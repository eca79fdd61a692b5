#pragma once

#include "settings.h"

#include <lobatto/setup_timer.h>

#include <cstdint>
#include <iosfwd>

namespace solve
{
struct ErrorNorms
{
  double l2 = 0;
  double h1_seminorm = 0;
};

struct Convergence
{
  std::uint64_t iterations = 0;
  /// |b - A x| / |b|, computed anew from the solution.
  double residual = 0;
  /// False if the solution is kept, with a warning, although it misses the tolerance.
  bool is_reached = true;
};

/// How far a run in time has come.
struct Progress
{
  unsigned int n_steps = 0;
  double time = 0;
  /// The size of the last step.
  double last_step = 0;
  /// With the iterations of all steps, and the largest residual.
  Convergence convergence;
  /// The number and the time of each step that a series has.
  std::vector<std::pair<unsigned int, double>> frames;
};

struct CycleResult
{
  std::uint64_t n_cells = 0;
  std::uint64_t n_dofs = 0;
  Convergence convergence;
  double setup_seconds = 0;
  std::vector<lobatto::SetupTimer::Phase> setup_phases;
  double solve_seconds = 0;
  /// Of each component.
  std::vector<double> integral;
  std::optional<ErrorNorms> errors;
  std::optional<Progress> progress;
};

struct RunResult
{
  std::string device;
  unsigned int n_ranks = 0;
  std::vector<CycleResult> cycles;
};

/// The lines from "iterations" to "integral".
void print_solve(std::ostream &out, const CycleResult &cycle);

/// The errors of all cycles, with their orders in h = cells^(-1/dimension).
void print_error_table(std::ostream &out, const RunResult &run, unsigned int dimension);

void write_json(std::ostream &out, const RunResult &run, const Settings &settings);
} // namespace solve
