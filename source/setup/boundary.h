#pragma once

#include "setup/cell_shapes.h"

#include <vector>

namespace lobatto::internal
{
struct Face
{
  Index cell;
  /// 2 * normal + side
  int number;
};

/// A face at the points of its quadrature.
struct FaceGeometry
{
  /// [point][coordinate]
  std::vector<double> positions;
  /// The area of the face for each unit of area of the reference face.
  std::vector<double> densities;
};

/// A rank's faces on the boundary. Most problems have no term there, so their geometry is stored
/// only where the cell's vertices do not tell it.
class Boundary
{
public:
  Boundary() = default;
  Boundary(int dim, const Rule &rule);

  /// The points of a face in its cell, [point][axis].
  const std::vector<double> &reference_points(const int number) const { return points[number]; }

  void add(Face face, unsigned int id);

  /// A face with these Jacobians of its cell, [point][column][row], and positions.
  void add(Face face, unsigned int id, const std::vector<double> &jacobians,
           const std::vector<double> &positions);

  FaceGeometry geometry(Size face, const CellShapes &shapes) const;

  std::vector<Face> faces;
  /// For each face.
  std::vector<unsigned int> ids;

private:
  std::vector<double> densities(int number, const std::vector<double> &jacobians) const;

  int dim = 1;
  std::array<std::vector<double>, 6> points;
  /// For each face its place in `stored`, or `no_index`.
  std::vector<Index> places;
  std::vector<FaceGeometry> stored;
};
} // namespace lobatto::internal
