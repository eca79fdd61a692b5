#include "mesh/boundary.h"

#include <cmath>
#include <numeric>

namespace lobatto::internal
{
FacePoint::FacePoint(const int dim, const int number, const double *jacobian)
{
  // Row d of the adjugate is det J times the gradient of coordinate d.
  std::array<double, 9> adjugate{};
  const double determinant = adjugate_of_columns(dim, jacobian, adjugate.data());
  const double *across = &adjugate[Size(number) / 2 * dim];
  density = std::sqrt(std::inner_product(across, across + dim, across, 0.));
  for (int e = 0; density > 0 && e < dim; ++e)
    normal[e] = (number % 2 == 1 ? 1 : -1) * across[e] / density;
  for (int t = 0; determinant > 0 && t + 1 < dim; ++t) {
    const double *row = &adjugate[Size(t < number / 2 ? t : t + 1) * dim];
    const double along_normal = std::inner_product(row, row + dim, normal.begin(), 0.);
    for (int e = 0; e < dim; ++e)
      slopes[t * dim + e] = (row[e] - along_normal * normal[e]) / determinant;
  }
}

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
  stored.push_back({positions, jacobians});
}

FaceGeometry Boundary::geometry(const Size face, ShapeSampler &sampler) const
{
  if (places[face] != no_index)
    return stored[places[face]];
  return {sampler.positions(faces[face].cell), sampler.jacobians(faces[face].cell)};
}
} // namespace lobatto::internal
