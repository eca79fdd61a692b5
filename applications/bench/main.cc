// lobatto-bench: runs each combination of the options. doc/benchmark.md explains the columns.

#include "benchmarks.h"
#include "hard.h"

#include <deal.II/base/mpi.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace bench
{
Row Run::row(const std::string &label) const
{
  return Row()
      .text("device", device.name())
      .count("ranks", dealii::Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD))
      .text("kernel", label)
      .text("precision", precision);
}

Row Run::row(const Problem &problem) const
{
  return row(kernel)
      .text("mesh", std::filesystem::path(problem.choice.name).filename())
      .count("dim", problem.choice.dimension)
      .count("degree", problem.choice.degree)
      .count("DoFs", problem.n_dofs);
}

namespace
{
std::vector<double> sizes_or(const Options &options, const double default_size)
{
  return options.sizes.empty() ? std::vector{default_size} : options.sizes;
}

lobatto::Device device_named(const std::string &name)
{
  if (name == "auto")
    return lobatto::Device::automatic(MPI_COMM_WORLD);
  return name == "cpu" ? lobatto::Device::cpu() : lobatto::Device::cuda();
}

std::vector<Run> list_runs(const Options &options, Report &report, const bool on_meshes)
{
  std::vector<Run> runs;
  const std::vector<std::string> only_double = {"double"};
  const auto is_program = [](const std::string &name) {
    return name == "wait" || name == "adaptive" || name == "hard" || name == "wave" ||
           name == "heat" || name == "euler" || name == "stokes-solve" || name == "sinkers";
  };
  const auto add = [&](const auto &kernel, const auto &precision, const lobatto::Device &device) {
    runs.push_back({options, report, kernel, precision, device, Stopwatch(device)});
  };
  for (const std::string &kernel : options.kernels)
    if (kernel == "trilinos-amg" && on_meshes)
      add(kernel, "double", lobatto::Device::cpu());
    else if (needs_mesh(kernel) == on_meshes)
      for (const std::string &device : options.devices)
        for (const std::string &precision : is_program(kernel) ? only_double : options.precisions)
          add(kernel, precision, device_named(device));
  return runs;
}

std::vector<MeshChoice> list_meshes(const Options &options)
{
  std::vector<MeshChoice> meshes;
  for (const std::string &name : options.meshes)
    for (const unsigned int dimension : options.dimensions)
      for (const unsigned int degree : options.degrees)
        if (is_built_in(name))
          for (const double size : sizes_or(options, 2e6))
            meshes.push_back({name, dimension, degree, size, 0});
        else
          for (const unsigned int n_refinements : options.refinements)
            meshes.push_back({name, dimension, degree, 0, n_refinements});
  return meshes;
}

void run_on_meshes(const Options &options, Report &report)
{
  const std::vector<Run> runs = list_runs(options, report, true);
  if (runs.empty())
    return;
  for (const MeshChoice &choice : list_meshes(options)) {
    const auto problem = Problem::make(choice);
    // Set-up and checks use the device too, and would slow another process's timing.
    const Turn turn(options.lock_file);
    for (const Run &run : runs)
      if (run.kernel == "solve")
        time_solve(run, *problem);
      else if (run.kernel == "dg-solve")
        time_solve(run, *problem->discontinuous(1));
      else if (run.kernel == "dg-laplace")
        time_product(run, *problem->discontinuous(1));
      else if (run.kernel == "euler")
        time_euler_stage(run, *problem->discontinuous(choice.dimension + 2));
      else if (run.kernel == "stokes-solve" || run.kernel == "sinkers")
        time_flow_solve(run, *problem);
      else if (run.kernel == "wait")
        time_wait(run, *problem);
      else if (run.kernel == "wave")
        time_wave_step(run, *problem);
      else if (run.kernel == "heat")
        time_heat_step(run, *problem);
      else if (run.kernel == "trilinos-amg")
        time_trilinos_amg(run, *problem);
      else
        time_product(run, *problem);
  }
}

void run_hard_problems(const Run &run)
{
  const Options &options = run.options;
  for (const HardProblem &hard : hard_problems()) {
    if (!options.problems.empty() &&
        std::count(options.problems.begin(), options.problems.end(), hard.name) == 0)
      continue;
    MeshChoice choice = hard.mesh;
    for (const unsigned int degree :
         options.has_own_degrees ? options.degrees : std::vector{hard.mesh.degree})
      for (const double size : sizes_or(options, hard.mesh.n_dofs)) {
        choice.degree = degree;
        choice.n_dofs = size;
        const auto problem = Problem::make(choice);
        const Turn turn(options.lock_file);
        time_hard_solve(run, *problem, hard);
      }
  }
}

void run_without_meshes(const Options &options, Report &report)
{
  for (const Run &run : list_runs(options, report, false)) {
    if (run.kernel == "hard") {
      run_hard_problems(run);
      continue;
    }
    const Turn turn(options.lock_file);
    if (run.kernel == "bisection")
      for (const double size : sizes_or(options, 2000))
        time_bisection(run, static_cast<std::size_t>(size));
    else if (run.kernel == "adaptive")
      for (const unsigned int degree : options.degrees)
        for (const double size : sizes_or(options, 2e6))
          time_adaptive_loop(run, degree, size);
    else
      for (const double size : sizes_or(options, 1e7))
        for (const unsigned int block_size : options.block_sizes)
          time_sparse_matrix(run, size, block_size);
  }
}

void run_all(const Options &options)
{
  Report report(options.json);
  run_without_meshes(options, report);
  run_on_meshes(options, report);
  if (report.n_failed_checks() > 0)
    throw std::runtime_error(std::to_string(report.n_failed_checks()) + " checks failed.");
}
} // namespace
} // namespace bench

int main(int argc, char **argv)
{
  // PETSc would take the options for its own.
  int n_mpi_arguments = 1;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(n_mpi_arguments, argv, 1);
  const bool is_root = dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0;
  std::ostringstream cause;
  try {
    const bench::Options options = bench::parse_options(words);
    if (!options.help)
      bench::run_all(options);
    else if (is_root)
      std::cout << bench::usage;
    return 0;
  } catch (const dealii::ExceptionBase &error) {
    error.print_info(cause); // `what()` may hold a stack dump
  } catch (const std::exception &error) {
    cause << error.what() << '\n';
  }
  if (is_root)
    std::cerr << "lobatto-bench: " << dealii::Utilities::trim(cause.str()) << '\n';
  return 1;
}
