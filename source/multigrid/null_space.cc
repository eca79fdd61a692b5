#include "multigrid/null_space.h"

#include "backend/portable/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
using HostVectors = std::vector<std::vector<double>>;

/// x -= directions · probesᵀ x
void project(const HostVectors &directions, const HostVectors &probes, double *x)
{
  std::vector<double> parts(probes.size());
  for (std::size_t k = 0; k < parts.size(); ++k)
    parts[k] = std::inner_product(probes[k].begin(), probes[k].end(), x, 0.);
  for (std::size_t k = 0; k < parts.size(); ++k)
    for (std::size_t i = 0; i < directions[k].size(); ++i)
      x[i] -= parts[k] * directions[k][i];
}
} // namespace

void NullSpace::orthonormalise(std::vector<double> &x) const
{
  // Twice, since the first pass may cancel nearly all of x.
  remove_from_solution(x.data());
  remove_from_solution(x.data());
  double weight = 0;
  for (std::size_t i = 0; i < x.size(); ++i)
    weight += diagonal[i] * x[i] * x[i];
  const double norm = std::sqrt(weight);
  for (double &entry : x)
    entry /= norm;
}

void NullSpace::add(std::vector<double> x)
{
  orthonormalise(x);
  vectors.push_back(x);
  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] *= diagonal[i];
  weighted_vectors.push_back(std::move(x));
}

double NullSpace::iterate(const Solver &solve, std::vector<double> &mode) const
{
  std::vector<double> load(mode.size());
  std::transform(mode.begin(), mode.end(), diagonal.begin(), load.begin(), std::multiplies());
  remove_from_residual(load.data());
  mode = load;
  solve(mode.data());
  remove_from_solution(mode.data());
  double energy = 0, weight = 0;
  for (std::size_t i = 0; i < mode.size(); ++i) {
    energy += mode[i] * load[i];
    weight += diagonal[i] * mode[i] * mode[i];
  }
  orthonormalise(mode);
  return energy / weight;
}

// The inverse magnifies a null vector by 1 / shift, so that one step tells whether there is one.
void NullSpace::find(const Solver &solve, const double shift, const double round_off,
                     const std::size_t max_vectors)
{
  constexpr int max_steps = 4;
  const double surely_regular = 100 * shift;
  while (size() < max_vectors) {
    std::vector<double> mode(diagonal.size());
    for (std::size_t row = 0; row < mode.size(); ++row)
      mode[row] = noise(row * max_vectors + size()) / std::sqrt(diagonal[row]);
    double energy = iterate(solve, mode) - shift;
    for (int step = 1; step < max_steps && energy < surely_regular; ++step)
      energy = iterate(solve, mode) - shift;
    if (!(std::abs(energy) < round_off))
      return;
    add(std::move(mode));
  }
}

void NullSpace::remove_from_solution(double *x) const
{
  project(vectors, weighted_vectors, x);
}

void NullSpace::remove_from_residual(double *r) const
{
  project(weighted_vectors, vectors, r);
}
} // namespace lobatto::internal
