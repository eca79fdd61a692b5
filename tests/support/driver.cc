#include "support/driver.h"

#include "support/report.h"

#include <deal.II/base/mpi.h>

#include <iostream>
#include <map>

namespace lobatto::testing
{
namespace
{
/// Each takes the name of a parameter file.
std::map<std::string, std::function<void(const std::string &)>> &drivers()
{
  static std::map<std::string, std::function<void(const std::string &)>> by_name;
  return by_name;
}
} // namespace

Driver::Driver(const char *name, void (*run_case)(const Settings &))
{
  drivers()[name] = [run_case](const std::string &file) {
    for (const Settings &settings : read_cases(file)) {
      if (!settings.title.empty())
        out() << settings.title << std::endl;
      run_case(settings);
    }
  };
}

Driver::Driver(const char *name, void (*run)())
{
  drivers()[name] = [run](const std::string & /*file*/) { run(); };
}

void run_or_draw(const Settings &settings, Settings (*draw)(int), void (*run_one)(const Settings &))
{
  const int first = settings.integer("seed"), n_draws = settings.integer("draws");
  if (n_draws == 0)
    return run_one(settings);
  for (int seed = first; seed < first + n_draws; ++seed) {
    const Settings drawn = draw(seed);
    const unsigned int n_before = n_failures();
    details() << drawn.as_file() << std::endl;
    {
      const Quiet quiet;
      run_one(drawn);
    }
    if (n_failures() > n_before)
      out() << drawn.as_file();
  }
  check(std::to_string(n_draws) + " random cases", n_failures() == 0);
}
} // namespace lobatto::testing

int main(int argc, char **argv)
{
  const auto &drivers = lobatto::testing::drivers();
  if (argc < 2 || argc > 3 || drivers.count(argv[1]) == 0) {
    std::cerr << "Usage: " << argv[0] << " DRIVER [FILE.prm]\nThe drivers are:";
    for (const auto &driver : drivers)
      std::cerr << ' ' << driver.first;
    std::cerr << '\n';
    return 2;
  }
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  try {
    drivers.at(argv[1])(argc > 2 ? argv[2] : "");
  } catch (const std::exception &error) {
    std::cout << "FAILED with an exception: " << error.what() << std::endl;
    // Other ranks may be waiting for this one.
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return lobatto::testing::n_failures() == 0 ? 0 : 1;
}
