#include "multigrid/null_space.h"

#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
using Columns = std::vector<std::vector<double>>;

/// x -= directions · probesᵀ x
void project(const Communicator &ranks, const Columns &directions, const Columns &probes, double *x)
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

void NullSpace::remove_from_solution(double *x) const
{
  project(ranks, vectors, weighted_vectors, x);
}

void NullSpace::remove_from_residual(double *r) const
{
  project(ranks, weighted_vectors, vectors, r);
}
} // namespace lobatto::internal
