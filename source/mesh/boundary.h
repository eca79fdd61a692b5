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

/// The id of the faces toward cells with no element, which is deal.II's for all inner faces; and
/// that of the faces which border such cells only in part.
constexpr unsigned int exposed_face_id = ~0U, partly_exposed_face_id = ~0U - 1;

/// A face's cell at the points of the face's quadrature.
struct FaceGeometry
{
  /// [point][coordinate]
  std::vector<double> positions;
  /// [point][column][row]
  std::vector<double> jacobians;

  bool operator==(const FaceGeometry &other) const
  {
    return positions == other.positions && jacobians == other.jacobians;
  }
};

/// A point of the face with this number, from its cell's Jacobian there.
struct FacePoint
{
  FacePoint(int dim, int number, const double *jacobian);

  /// The area of the face for each unit of area of the reference face.
  double density;
  /// Outward, of length 1.
  std::array<double, 3> normal{};
  /// [the face's axis][coordinate]: the gradient of each reference coordinate, along the face.
  std::array<double, 6> slopes{};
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
