#pragma once

#include "options.h"
#include "report.h"
#include "timing.h"

#include <lobatto/device.h>

namespace bench
{
class Problem;
struct HardProblem;

/// One kernel in one precision on one device.
struct Run
{
  const Options &options;
  Report &report;
  std::string kernel;
  std::string precision;
  lobatto::Device device;
  Stopwatch stopwatch;

  bool is_double() const { return precision == "double"; }

  /// A row that begins with what tells this run from others.
  Row row(const std::string &label) const;
  Row row(const Problem &problem) const;
};

// Each adds its rows to the run's report.

void time_product(const Run &run, Problem &scalar_problem);
void time_solve(const Run &run, const Problem &problem);
void time_flow_solve(const Run &run, Problem &scalar_problem);
void time_hard_solve(const Run &run, Problem &scalar_problem, const HardProblem &hard);
void time_wave_step(const Run &run, const Problem &problem);
void time_heat_step(const Run &run, const Problem &problem);
void time_euler_stage(const Run &run, const Problem &problem);
void time_wait(const Run &run, const Problem &problem);
void time_adaptive_loop(const Run &run, unsigned int degree, double final_size);
void time_trilinos_amg(const Run &run, const Problem &problem);
void time_bisection(const Run &run, std::size_t n_rows);
void time_sparse_matrix(const Run &run, double n_entries, unsigned int block_size);
} // namespace bench
