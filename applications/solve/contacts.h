#pragma once

#include "input/position.h"

#include <deal.II/grid/tria.h>

#include <optional>

namespace solve
{
/// The centre of a boundary face with another cell right behind it, as where nodes are doubled, two
/// meshes do not match, or bodies overlap. The mesh is not refined.
template <int dim>
std::optional<Position> find_unjoined_contact(const dealii::Triangulation<dim> &mesh);
} // namespace solve
