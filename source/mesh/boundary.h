#pragma once

#include "mesh/shape_sampler.h"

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

/// A rank's faces on the boundary. Most problems have no term there, so their geometry is stored
/// only where the cell's own shape does not tell it.
class Boundary
{
public:
  void add(Face face, unsigned int id);

  /// A face with these Jacobians of its cell, [point][column][row], and positions.
  void add(Face face, unsigned int id, const std::vector<double> &jacobians,
           const std::vector<double> &positions);

  /// Whether some face is known at the points of one rule only.
  bool has_stored_faces() const { return !stored.empty(); }

  /// `sampler` is that of the face's number.
  FaceGeometry geometry(Size face, ShapeSampler &sampler) const;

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
