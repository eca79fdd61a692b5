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

FacePoints face_points(const int dim, const Rule &rule)
{
  FacePoints points;
  const std::vector<double> in_face = tensor_points(dim - 1, rule.points);
  for (int number = 0; number < 2 * dim; ++number)
    for (int i = 0; i < power(int(rule.points.size()), dim - 1); ++i)
      for (int d = 0; d < dim; ++d)
        points[number].push_back(
            d == number / 2 ? number % 2 : in_face[i * (dim - 1) + d - (d > number / 2 ? 1 : 0)]);
  return points;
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
  const auto dim = static_cast<int>(jacobians.size() / positions.size());
  stored.push_back({positions, densities(dim, face.number, jacobians)});
}

FaceGeometry Boundary::geometry(const Size face, const CellShapes &shapes,
                                const FacePoints &points) const
{
  if (places[face] != no_index)
    return stored[places[face]];
  const int dim = shapes.dimension();
  const auto [cell, number] = faces[face];
  const MultilinearMap map = shapes.map(cell);
  const std::vector<double> &reference = points[number];
  std::vector<double> positions(reference.size()), jacobians(reference.size() * dim);
  for (Size i = 0; i < reference.size(); i += dim) {
    map.position(&reference[i], &positions[i]);
    map.jacobian(&reference[i], &jacobians[i * dim]);
  }
  return {std::move(positions), densities(dim, number, jacobians)};
}
} // namespace lobatto::internal
