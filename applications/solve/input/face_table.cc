#include "face_table.h"

#include "errors.h"

#include <algorithm>

namespace solve
{
namespace
{
/// A face as one of its cells sees it.
struct CellSide
{
  FaceKey key;
  /// Two vertices that the cell on the other side passes in the opposite order.
  unsigned int from, to;
};

/// `cycle` goes round the face, counterclockwise from outside.
CellSide side_of_cycle(const std::vector<unsigned int> &cycle)
{
  if (cycle.size() == 2)
    return {face_key(cycle), cycle[0], cycle[1]};
  const auto lowest = std::min_element(cycle.begin(), cycle.end()) - cycle.begin();
  return {face_key(cycle), cycle[(lowest + 3) % 4], cycle[(lowest + 1) % 4]};
}

std::vector<CellSide> sorted_sides(const MeshData &mesh, const unsigned int dimension)
{
  using Cycles = std::vector<std::vector<unsigned int>>;
  const Cycles cycles = dimension == 2 ? Cycles{{2, 0}, {1, 3}, {0, 1}, {3, 2}}
                                       : Cycles{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                                {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
  std::vector<CellSide> sides;
  for (const MeshData::Cell &cell : mesh.cells)
    for (std::vector<unsigned int> cycle : cycles) {
      for (unsigned int &corner : cycle)
        corner = cell.vertices[corner];
      sides.push_back(side_of_cycle(cycle));
    }
  std::sort(sides.begin(), sides.end(),
            [](const CellSide &a, const CellSide &b) { return a.key < b.key; });
  return sides;
}
} // namespace

FaceKey face_key(const std::vector<unsigned int> &vertices)
{
  FaceKey key{};
  std::copy(vertices.begin(), vertices.end(), key.begin());
  std::sort(key.begin(), key.end());
  return key;
}

FaceTable::FaceTable(const MeshData &mesh, const unsigned int dimension)
{
  const std::vector<CellSide> sides = sorted_sides(mesh, dimension);
  for (auto first = sides.begin(); first != sides.end();) {
    const auto end = std::find_if(first, sides.end(),
                                  [&](const CellSide &side) { return side.key != first->key; });
    if (end - first == 1)
      boundary.push_back(first->key);
    else if (end - first == 2 && first[0].from == first[1].to && first[0].to == first[1].from)
      inner.push_back(first->key);
    else
      fail("The cells at ",
           to_text(0.5 * (mesh.vertices[first->from] + mesh.vertices[first->to]), dimension),
           " overlap, or one has its nodes in a wrong order.");
    first = end;
  }
}

bool FaceTable::contains(const FaceKey &key) const
{
  return std::binary_search(boundary.begin(), boundary.end(), key) ||
         std::binary_search(inner.begin(), inner.end(), key);
}
} // namespace solve
