// The transfers between all levels of a hierarchy, through the library's internal headers.

#include "support/compare.h"
#include "support/driver.h"

#include "solvers/level_sequence.h"
#include "solvers/transfer.h"

#include <numeric>

namespace lobatto::testing
{
namespace
{
using internal::Level;
using Entries = std::vector<double>;
using DeviceEntries = internal::Buffer<double>;

/// This rank's part of a vector that is zero on constrained DoFs.
Entries on_free_dofs(const Level &level, const std::function<double(std::size_t)> &entry)
{
  const auto is_constrained = level.is_constrained.download();
  Entries result(level.n_owned());
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = is_constrained[i] != 0 ? 0 : entry(i);
  return result;
}

double dot(const Level &level, const Entries &u, const Entries &v)
{
  return level.communicator().sum(std::inner_product(u.begin(), u.end(), v.begin(), 0.));
}

struct LevelPair
{
  Entries prolongate(const Entries &values)
  {
    const DeviceEntries source(fine.backend(), values);
    auto result = DeviceEntries::zeros(fine.backend(), fine.n_owned());
    transfer.prolongate_and_add(result.data(), source.data());
    return result.download();
  }

  Entries restrict_to_coarse(const Entries &values)
  {
    const DeviceEntries source(fine.backend(), values);
    DeviceEntries result(fine.backend(), Entries(coarse.n_owned(), 7));
    transfer.restrict_to(result.data(), source.data());
    return result.download();
  }

  const Level &fine;
  const Level &coarse;
  internal::Transfer<double> transfer;
};

double error_of_ones(LevelPair &pair)
{
  const auto one = [](std::size_t) { return 1.; };
  double error = 0;
  for (int repeat = 0; repeat < 2; ++repeat)
    error += relative_error(pair.prolongate(on_free_dofs(pair.coarse, one)),
                            on_free_dofs(pair.fine, one));
  return error;
}

double error_of_transpose(LevelPair &pair)
{
  const Entries u = on_free_dofs(pair.coarse, [](std::size_t i) { return noise(hash(1, i)); });
  const Entries v = on_free_dofs(pair.fine, [](std::size_t i) { return noise(hash(2, i)); });
  const Entries Pu = pair.prolongate(u);
  const double difference = dot(pair.fine, Pu, v) - dot(pair.coarse, u, pair.restrict_to_coarse(v));
  return difference == 0
             ? 0
             : std::abs(difference) / std::sqrt(dot(pair.fine, Pu, Pu) * dot(pair.fine, v, v));
}

void run_case(const Settings &settings)
{
  const std::map<std::string, double (*)(LevelPair &)> checks = {{"ones", error_of_ones},
                                                                 {"transpose", error_of_transpose}};
  const auto problem = Problem::create(settings);
  problem->describe();
  MultigridData options;
  options.max_dense_size = 1;
  const auto levels = internal::level_sequence(problem->space().level(), options);
  check("the mesh is coarsened", levels.back().level->layout->size < problem->n_cells());
  for (const std::string &name : settings.list("checks")) {
    double error = 0;
    for (std::size_t l = 1; l < levels.size(); ++l) {
      const Level &fine = *levels[l - 1].level;
      const Level &coarse = *levels[l].spread;
      LevelPair pair{fine, coarse, {fine, coarse, levels[l].first_child}};
      error += checks.at(name)(pair);
    }
    check_at_most(name + ", between all levels", error, tolerance<double>);
  }
}
} // namespace
} // namespace lobatto::testing

int main(int argc, char **argv)
{
  return lobatto::testing::run_driver(argc, argv, lobatto::testing::run_case);
}
