#pragma once

#include "position.h"

#include <map>
#include <set>
#include <vector>

namespace solve
{
/// A set of cells or faces that a section of the parameter file can name.
struct Group
{
  /// 0 if it has none.
  unsigned int number = 0;
  std::string name;
  /// It has faces that are not on the boundary.
  bool is_inner = false;
};

/// The groups that a cell or a boundary face is in, as ascending indices.
using Region = std::vector<unsigned int>;

/// The vertices of a face, ascending. In 2D, the first two are 0.
using FaceKey = std::array<unsigned int, 4>;

/// A mesh as a file describes it. Its cells have positive volume, and fit to each other.
struct MeshData
{
  struct Cell
  {
    /// x runs fastest, as in deal.II.
    std::array<unsigned int, 8> vertices;
    unsigned int region;
  };

  /// Each belongs to a cell.
  std::vector<Position> vertices;
  std::vector<Cell> cells;
  /// For cells of second order, 3^dimension each, with x running fastest. Else empty.
  std::vector<Position> curved_nodes;
  /// With their regions.
  std::map<FaceKey, unsigned int> boundary_faces;
  /// The file has an element for each of them.
  bool lists_whole_boundary = false;

  std::vector<Group> groups;
  std::vector<Region> cell_regions, face_regions;

  std::vector<std::string> warnings;
};
} // namespace solve
