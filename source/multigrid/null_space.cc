#include "multigrid/null_space.h"

#include "backend/portable/random.h"

#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
using HostVectors = std::vector<std::vector<double>>;

/// x -= directions · probesᵀ x
void project(const Communicator &ranks, const HostVectors &directions, const HostVectors &probes,
             double *x)
{
  if (probes.empty())
    return;
  std::vector<double> parts(probes.size());
  for (std::size_t k = 0; k < parts.size(); ++k)
    parts[k] = std::inner_product(probes[k].begin(), probes[k].end(), x, 0.);
  ranks.sum(parts.data(), parts.size());
  for (std::size_t k = 0; k < parts.size(); ++k)
    for (std::size_t i = 0; i < directions[k].size(); ++i)
      x[i] -= parts[k] * directions[k][i];
}
} // namespace

NullSpace::NullSpace(Communicator ranks, std::vector<double> diagonal)
    : ranks(std::move(ranks)), diagonal(std::move(diagonal))
{
}

void NullSpace::orthonormalise(std::vector<double> &x) const
{
  // Twice, since the first pass may cancel nearly all of x.
  remove_from_solution(x.data());
  remove_from_solution(x.data());
  double weight = 0;
  for (std::size_t i = 0; i < x.size(); ++i)
    weight += diagonal[i] * x[i] * x[i];
  const double norm = std::sqrt(ranks.sum(weight));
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

// The inverse magnifies a null vector by 1 / shift, so that one step tells whether there is one.
void NullSpace::find(const InverseIteration &iterate, const double shift,
                     const std::size_t max_vectors)
{
  constexpr int max_steps = 4;
  const double round_off = 1e-14, surely_regular = 100 * shift;
  const std::uint64_t first_row = ranks.offset(diagonal.size());
  while (size() < max_vectors) {
    std::vector<double> mode(diagonal.size());
    for (std::size_t row = 0; row < mode.size(); ++row)
      mode[row] = noise((first_row + row) * max_vectors + size()) / std::sqrt(diagonal[row]);
    double energy = iterate(mode);
    for (int step = 1; step < max_steps && energy < surely_regular; ++step)
      energy = iterate(mode);
    if (!(std::abs(energy) < round_off))
      return;
    add(std::move(mode));
  }
}

void NullSpace::remove_from_solution(double *x) const
{
  project(ranks, vectors, weighted_vectors, x);
}

void NullSpace::remove_from_residual(double *r) const
{
  project(ranks, weighted_vectors, vectors, r);
}
} // namespace lobatto::internal
