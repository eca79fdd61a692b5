#pragma once

#include "mesh/cell_shapes.h"

#include <vector>

namespace lobatto::internal
{
struct Face
{
  Index cell;
  /// 2 * normal + side
  int number;

  bool operator==(const Face &other) const { return cell == other.cell && number == other.number; }
};

/// A face at the points of its quadrature.
struct FaceGeometry
{
  /// [point][coordinate]
  std::vector<double> positions;
  /// The area of the face for each unit of area of the reference face.
  std::vector<double> densities;

  bool operator==(const FaceGeometry &other) const
  {
    return positions == other.positions && densities == other.densities;
  }
};

/// By face number: the points of a rule on that face of the reference cell, [point][axis].
using FacePoints = std::array<std::vector<double>, 6>;

FacePoints face_points(int dim, const Rule &rule);

/// A rank's faces on the boundary. Most problems have no term there, so their geometry is stored
/// only where the cell's vertices do not tell it.
class Boundary
{
public:
  void add(Face face, unsigned int id);

  /// A face with these Jacobians of its cell, [point][column][row], and positions.
  void add(Face face, unsigned int id, const std::vector<double> &jacobians,
           const std::vector<double> &positions);

  /// Whether some face is known at the points of one rule only.
  bool has_stored_faces() const { return !stored.empty(); }

  FaceGeometry geometry(Size face, const CellShapes &shapes, const FacePoints &points) const;

  bool operator==(const Boundary &other) const
  {
    return faces == other.faces && ids == other.ids && places == other.places &&
           stored == other.stored;
  }

  std::vector<Face> faces;
  /// For each face.
  std::vector<unsigned int> ids;

private:
  /// For each face its place in `stored`, or `no_index`.
  std::vector<Index> places;
  std::vector<FaceGeometry> stored;
};
} // namespace lobatto::internal
