#pragma once

#include "survey.h"
#include "words.h"

#include <map>
#include <set>
#include <unordered_set>
#include <vector>

namespace solve
{
template <typename Type>
Shape find_shape(const std::map<Type, Shape> &types, const Type &type, const Words &words)
{
  if (types.count(type) > 0)
    return types.at(type);
  words.require_more();
  fail("Line ", words.line(), " has the element type ", type,
       ". In this format, only quadrilaterals and hexahedra of first order are supported.");
}

/// What a file for one of deal.II's readers holds, as far as it decides whether the mesh can be
/// used.
class Contents
{
public:
  void read_coordinates(Words &words);
  void add_vertex(const long tag) { vertices.insert(tag); }
  void read_vertices_of_cell(Words &words, long n_vertices);
  void add_cell(const Shape &shape) { survey.add(shape); }

  void require_usable(unsigned int dimension) const;

private:
  std::unordered_set<long> vertices;
  Survey survey;

  /// As sorted vertices.
  std::set<std::vector<long>> cells;
  /// By the number of vertices, where the file first repeats a cell.
  std::map<long, Words> repeats;
};
} // namespace solve
