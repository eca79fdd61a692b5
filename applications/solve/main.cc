// lobatto-solve. To see how it uses Lobatto, read simulation.cc and then equation.cc.

#include "command_line.h"
#include "errors.h"
#include "parameter_file.h"
#include "simulation.h"

#include <deal.II/base/mpi.h>

#include <algorithm>
#include <iostream>

namespace
{
void run(const std::vector<std::string> &arguments, std::ostream &out)
{
  const auto has = [&](const char *option) {
    return std::find(arguments.begin(), arguments.end(), option) != arguments.end();
  };
  if (has("--help") || has("-h"))
    out << solve::usage;
  else if (has("--version"))
    out << "lobatto-solve " LOBATTO_VERSION " (deal.II " DEAL_II_PACKAGE_VERSION ")\n";
  else if (has("--print-parameters"))
    solve::print_parameter_template(out);
  else {
    solve::Settings settings;
    solve::agree_on_errors([&] { settings = solve::settings_from_arguments(arguments); });
    solve::simulate(settings, out);
  }
  // Only now, so that the files of the run are not lost too.
  solve::agree_on_errors([] {
    if (!std::cout.flush())
      solve::fail("Cannot write to the standard output.");
  });
}
} // namespace

int main(int argc, char **argv)
{
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  // PETSc, which deal.II starts, would take the options for its own.
  int n_arguments_for_mpi = 1;
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(n_arguments_for_mpi, argv, 1);

  // Only rank 0 speaks. The stream of the others drops all text.
  std::ostringstream silent;
  silent.setstate(std::ios::badbit);
  const bool speaks = dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0;
  return solve::run_and_report_errors([&] { run(arguments, speaks ? std::cout : silent); });
}
