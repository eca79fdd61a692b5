// The tutorials' own steps on a GPU, real or emulated: once warm, they ask its driver for no memory
// and bring no vector back.

#include "support/compare.h"
#include "support/discretization.h"
#include "support/driver.h"
#include "support/functions.h"
#include "support/report.h"

#include "4-newton/stiffening_solver.h"
#include "6-heat/heat_stepper.h"
#include "7-wave/wave_stepper.h"
#include "8-finite-strain/load_stepper.h"
#include "emulation/device_under_test.h"

namespace lobatto::testing::traffic
{
struct Cost
{
  double bytes_to_host, bytes_of_vector;
};

/// `step` returns how many updates of multigrid it took. The cost is that of one.
Cost measure(const std::string &name, const Space &space, const Vector<double> &u,
             const std::function<unsigned int()> &step)
{
  // Made first, so that it takes no block that the steps have left for each other.
  Vector<double> change(space);
  step();
  step();
  change = u;
  const Device::Traffic before = space.device().traffic();
  const unsigned int n_updates = step();
  const Device::Traffic after = space.device().traffic();

  check(name + ": the field moves", (change -= u).l2_norm() > 0);
  check_at_most(name + ": no allocation", after.n_allocations - before.n_allocations, 0);
  return {double(after.bytes_to_host - before.bytes_to_host) / std::max(1U, n_updates),
          double(u.memory_consumption())};
}

std::map<std::string, Cost> measure_all(const int degree)
{
  const Settings settings = Settings()
                                .with("dimension", 2)
                                .with("degree", degree)
                                .with("global refinements", 2)
                                .with("refine", "corner")
                                .with("dirichlet", "all");
  const std::set<dealii::types::boundary_id> ids = {0, 1, 2, 3};
  const Discretization<2> scalar(settings), vector(settings.with("components", 2));
  const Space space(any_gpu(), *scalar.mapping, scalar.dof_handler, scalar.constraints);
  const DirichletBoundary walls(space, *scalar.mapping, scalar.dof_handler, ids);
  std::map<std::string, Cost> costs;

  double time = 0;
  HeatStepper heat(space, walls, 0.01);
  costs["heat"] = measure("heat", space, heat.u, [&] {
    heat.step(Wave<2>(1, 1, time += 0.01));
    return 0;
  });
  costs["copy"] = measure("copy", space, heat.u, [&] {
    to_host(heat.u *= 2);
    return 0;
  });

  walls.set_values(0.);
  WaveStepper wave(space, 1e-4);
  wave.u = heat.u;
  costs["wave"] = measure("wave", space, wave.u, [&] {
    wave.step();
    return 0;
  });

  StiffeningSolver newton(space);
  costs["Newton"] = measure("Newton", space, newton.u, [&] { return newton.step() ? 1 : 0; });

  const Space solid(any_gpu(), *vector.mapping, vector.dof_handler, vector.constraints);
  DirichletBoundary(solid, *vector.mapping, vector.dof_handler, ids).set_values(0.);
  LoadStepper strain(solid);
  costs["finite strain"] =
      measure("finite strain", solid, strain.u, [&] { return strain.advance_to(time += 1e-3); });
  return costs;
}

void run()
{
  const auto small = measure_all(2), large = measure_all(4);
  check("a copy does count", large.at("copy").bytes_to_host == large.at("copy").bytes_of_vector);
  for (const std::string name : {"heat", "wave"})
    check_at_most(name + ": nothing goes to the host", large.at(name).bytes_to_host, 0);
  // An update brings the matrix of the coarsest level, and a few numbers of each cell.
  for (const std::string name : {"Newton", "finite strain"})
    check_at_most(name + ": what goes to the host does not grow with the degree",
                  large.at(name).bytes_to_host - small.at(name).bytes_to_host,
                  0.1 * (large.at(name).bytes_of_vector - small.at(name).bytes_of_vector));
}

const Driver driver("traffic", run);
} // namespace lobatto::testing::traffic
