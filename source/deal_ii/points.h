#pragma once

#include "backend/portable/basics.h"

#include <deal.II/base/point.h>

#include <vector>

namespace lobatto::internal
{
/// From [point][axis].
template <int dim>
std::vector<dealii::Point<dim>> points_of(const std::vector<double> &coordinates)
{
  std::vector<dealii::Point<dim>> points(coordinates.size() / dim);
  for (Size i = 0; i < coordinates.size(); ++i)
    points[i / dim][i % dim] = coordinates[i];
  return points;
}
} // namespace lobatto::internal
