#pragma once

#include "mesh_data.h"

namespace solve
{
/// From two or four vertices in any order.
FaceKey face_key(const std::vector<unsigned int> &vertices);

/// The faces of all cells.
class FaceTable
{
public:
  /// Throws unless the cells at each inner face are two, and lie on its two sides.
  FaceTable(const MeshData &mesh, unsigned int dimension);

  bool contains(const FaceKey &key) const;
  const std::vector<FaceKey> &boundary_faces() const { return boundary; }

private:
  std::vector<FaceKey> boundary, inner;
};
} // namespace solve
