#pragma once

#include "words.h"

#include <boost/container_hash/hash.hpp>

#include <array>
#include <map>
#include <unordered_set>
#include <vector>

namespace solve
{
struct Shape
{
  const char *name;
  unsigned int dimension;
  unsigned int n_vertices;
};

constexpr Shape point{"points", 0, 1};
constexpr Shape line{"lines", 1, 2};
constexpr Shape triangle{"triangles", 2, 3};
constexpr Shape quadrilateral{"quadrilaterals", 2, 4};
constexpr Shape tetrahedron{"tetrahedra", 3, 4};
constexpr Shape pyramid{"pyramids", 3, 5};
constexpr Shape prism{"prisms", 3, 6};
constexpr Shape hexahedron{"hexahedra", 3, 8};

/// What a file holds, as far as it decides whether the mesh can be used.
class Contents
{
public:
  void read_coordinates(Words &words, unsigned int n_axes = 3);
  void add_vertex(const long tag) { vertices.insert(tag); }
  void read_vertices_of_cell(Words &words, long n_vertices);
  void add_cell(const Shape &shape);

  std::size_t n_vertices() const { return vertices.size(); }
  std::size_t n_used_vertices() const;

  void require_usable(unsigned int dimension) const;

private:
  std::unordered_set<long> vertices;
  std::array<double, 3> lowest = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}};
  std::array<double, 3> highest = {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
  unsigned int mesh_dimension = 0;
  Shape unsupported = point;

  /// As sorted vertices.
  std::unordered_set<std::vector<long>, boost::hash<std::vector<long>>> cells;
  /// By the number of vertices, where the file first repeats a cell.
  std::map<long, Words> repeats;
};
} // namespace solve
