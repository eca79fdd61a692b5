#pragma once

#include "mesh/cell_shapes.h"

#include <array>
#include <vector>

namespace lobatto::internal
{
/// Cells at a tensor product of points, on the host. Curved cells that are no polynomials are known
/// at the points of their own rule only. Results are valid until the next call of the same name.
class ShapeSampler
{
public:
  /// The points of a rule in the cell, or on its face `2 * normal + side`. `shapes` must outlive
  /// the object.
  ShapeSampler(const CellShapes &shapes, const Rule &rule, int face = -1);

  /// Any points along each axis. Axes beyond the dimension have one.
  using Axes = std::array<std::vector<double>, 3>;
  ShapeSampler(const CellShapes &shapes, const Axes &axes);

  /// [point][axis]
  const std::vector<double> &reference_points() const { return points; }

  /// [point][coordinate]
  const std::vector<double> &positions(Index cell);

  /// [point][column][row]
  const std::vector<double> &jacobians(Index cell);

  /// Throws unless det J is positive at all the points.
  void require_positive(Index cell);

private:
  /// A polynomial cell's offset from its origin, or the derivative along `axis` unless that is -1.
  const std::vector<double> &evaluate(Index cell, int axis);

  const CellShapes &shapes;
  int dim;
  std::vector<double> points;
  /// By axis, [point][node].
  std::array<Matrix, 3> values, derivatives;
  std::vector<double> position_results, jacobian_results;
  std::array<std::vector<double>, 3> swept;
};
} // namespace lobatto::internal
