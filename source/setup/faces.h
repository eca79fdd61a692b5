#pragma once

#include "setup/level.h"

#include <vector>

namespace lobatto::internal
{
/// A scalar or one number for each component at the points of some faces, times the faces' density.
struct FaceData
{
  std::vector<Face> faces;
  Index n_entries = 1;
  /// [face][point][entry]
  std::vector<double> values;
};

/// Faces as elements of one dimension less. The ends of a 1D mesh are 1D elements with one node.
struct FaceSet
{
  FaceSet(const Level &level, const std::vector<Face> &faces);

  ResolvedLists lists;
  ElementSet elements;
  /// With no constraint resolved, by place.
  Buffer<Index> plain_indices;
};
} // namespace lobatto::internal
