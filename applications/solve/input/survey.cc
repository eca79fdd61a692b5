#include "survey.h"

#include "errors.h"

#include <algorithm>

namespace solve
{
void Survey::add(const Position &position)
{
  for (unsigned int axis = 0; axis < 3; ++axis) {
    lowest[axis] = std::min(lowest[axis], position[axis]);
    highest[axis] = std::max(highest[axis], position[axis]);
  }
}

void Survey::add(const Shape &shape)
{
  mesh_dimension = std::max(mesh_dimension, shape.dimension);
  if (shape.n_vertices != 1U << shape.dimension && shape.dimension > unsupported.dimension)
    unsupported = shape;
}

void Survey::require_usable(const unsigned int dimension, const Advice &advice) const
{
  if (unsupported.dimension > 0)
    fail("The mesh has ", unsupported.name, ". Only quadrilaterals and hexahedra are supported.",
         unsupported.dimension == 2 ? advice.for_triangles : advice.for_other_solids);
  if (mesh_dimension < 2)
    fail("The mesh has no quadrilaterals or hexahedra.", advice.for_missing_cells);
  const Position extent = highest - lowest;
  if (mesh_dimension == 2 && extent[2] > 1e-10 * std::max(extent[0], extent[1]))
    fail("The mesh is a surface that is not parallel to the x-y plane, and has no volume cells.",
         advice.for_missing_cells);
  if (mesh_dimension != dimension)
    fail("The mesh is ", mesh_dimension, "D, but the dimension is ", dimension, ". Give --dim ",
         mesh_dimension, ", or set Dimension.");
}
} // namespace solve
