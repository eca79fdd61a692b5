#pragma once

#include "position.h"

namespace solve
{
struct Shape
{
  const char *name;
  unsigned int dimension;
  unsigned int n_vertices;
};

namespace shapes
{
constexpr Shape point{"points", 0, 1};
constexpr Shape line{"lines", 1, 2};
constexpr Shape triangle{"triangles", 2, 3};
constexpr Shape quadrilateral{"quadrilaterals", 2, 4};
constexpr Shape tetrahedron{"tetrahedra", 3, 4};
constexpr Shape pyramid{"pyramids", 3, 5};
constexpr Shape prism{"prisms", 3, 6};
constexpr Shape hexahedron{"hexahedra", 3, 8};
} // namespace shapes

/// What to do about a refusal in the program that wrote the file. Each starts with a blank.
struct Advice
{
  std::string for_triangles;
  std::string for_other_solids;
  std::string for_missing_cells;
};

/// The shapes and the extent of a file's elements, which decide whether it can be used.
class Survey
{
public:
  void add(const Position &position);
  void add(const Shape &shape);

  void require_usable(unsigned int dimension, const Advice &advice = {}) const;

private:
  Position lowest = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Position highest = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  unsigned int mesh_dimension = 0;
  Shape unsupported = shapes::point;
};
} // namespace solve
