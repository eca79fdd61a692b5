#include "multigrid/float_limits.h"

#include "backend/elementwise/solver_entries.h"
#include "backend/loops.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lobatto::internal
{
namespace
{
constexpr double smallest_moderate = 1e-24, largest_moderate = 1e24;

bool is_moderate(const double value)
{
  return value > smallest_moderate && value < largest_moderate;
}
} // namespace

FloatLimits::FloatLimits(MatrixFreeOperator<double> &coarsest) : space(*coarsest.space)
{
  Buffer<double> entries = space.layout()->allocate<double>();
  coarsest.compute_diagonal(entries.data());
  diagonal = entries.download();
  coarsest.fill_start_vector(entries.data());
  noise = entries.download();
}

bool FloatLimits::hold_magnitudes() const
{
  bool fits = std::all_of(diagonal.begin(), diagonal.end(), is_moderate);
  for (Index cell = 0; fits && cell < space.mesh->n_cells(); ++cell)
    fits = is_moderate(space.mesh->volume_at_centre(cell));
  return !space.communicator().any(!fits);
}

bool FloatLimits::hold_diagonal(const VectorLayout &layout, const Buffer<float> &diagonal)
{
  const CountOutside<float> count{{}, diagonal.data(), smallest_moderate, largest_moderate};
  return !layout.communicator.any(reduce(layout.backend(), diagonal.size(), count)[0] > 0);
}

bool FloatLimits::resolve_softest_mode(VCycle<float> &cycle, const Size stage,
                                       const FunctionSpace &finest) const
{
  // One step of inverse iteration, which a very soft mode of D⁻¹A dominates.
  const Communicator &ranks = space.communicator();
  std::vector<float> load(noise.size());
  for (Size i = 0; i < load.size(); ++i)
    load[i] = static_cast<float>(std::sqrt(diagonal[i]) * noise[i]);
  space.backend().upload(cycle.vectors[stage]->rhs.data(), load.data(),
                         sizeof(float) * load.size());
  const OnHost mode(space.backend(), cycle.run(stage), load.size());
  double energy = 0, weight = 0;
  for (Size i = 0; i < load.size(); ++i) {
    energy += double(mode[i]) * load[i];
    weight += diagonal[i] * mode[i] * mode[i];
  }

  // The eigenvalue falls with the square of the distance between nodes. Round-off in the mode has
  // an energy of about ε² = 1e-14, and must stay far below the mode's own.
  const double shrinkage =
      std::pow(double(space.layout()->size) / double(finest.layout()->size), 2. / space.dim());
  constexpr double smallest_eigenvalue = 1e-9;
  return ranks.sum(energy) * shrinkage >= ranks.sum(weight) * smallest_eigenvalue;
}
} // namespace lobatto::internal
