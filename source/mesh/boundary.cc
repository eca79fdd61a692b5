#include "mesh/boundary.h"

#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
std::vector<double> densities(const int dim, const int number, const std::vector<double> &jacobians)
{
  std::vector<double> result;
  std::array<double, 9> adjugate{};
  const double *normal = &adjugate[Size(number) / 2 * dim];
  for (Size i = 0; i < jacobians.size(); i += Size(dim) * dim) {
    adjugate_of_columns(dim, &jacobians[i], adjugate.data());
    result.push_back(std::sqrt(std::inner_product(normal, normal + dim, normal, 0.)));
  }
  return result;
}
} // namespace

void Boundary::add(const Face face, const unsigned int id)
{
  faces.push_back(face);
  ids.push_back(id);
  places.push_back(no_index);
}

void Boundary::add(const Face face, const unsigned int id, const std::vector<double> &jacobians,
                   const std::vector<double> &positions)
{
  add(face, id);
  places.back() = static_cast<Index>(stored.size());
  const auto dim = static_cast<int>(jacobians.size() / positions.size());
  stored.push_back({positions, densities(dim, face.number, jacobians)});
}

FaceGeometry Boundary::geometry(const Size face, ShapeSampler &sampler) const
{
  if (places[face] != no_index)
    return stored[places[face]];
  const auto [cell, number] = faces[face];
  const std::vector<double> &positions = sampler.positions(cell),
                            &jacobians = sampler.jacobians(cell);
  return {positions,
          densities(static_cast<int>(jacobians.size() / positions.size()), number, jacobians)};
}
} // namespace lobatto::internal
