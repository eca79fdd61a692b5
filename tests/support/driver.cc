#include "support/driver.h"

#include "support/report.h"

#include <deal.II/base/mpi.h>

#include <iostream>

namespace lobatto::testing
{
int run_driver(int argc, char **argv, const std::function<void(const Settings &)> &run_case)
{
  if (argc != 2) {
    std::cerr << "Usage: " << argv[0] << " FILE.prm\n";
    return 2;
  }
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  try {
    for (const Settings &settings : read_cases(argv[1])) {
      if (!settings.title.empty())
        out() << settings.title << std::endl;
      run_case(settings);
    }
  } catch (const std::exception &error) {
    std::cout << "FAILED with an exception: " << error.what() << std::endl;
    // Other ranks may be waiting for this one.
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return n_failures() == 0 ? 0 : 1;
}
} // namespace lobatto::testing
