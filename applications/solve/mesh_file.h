#pragma once

#include "mesh.h"

namespace solve
{
/// Reads the mesh file into a serial mesh, since p4est ends the program on cells that it does not
/// support. Prints the warnings.
template <int dim>
MeshDetails read_mesh_file(dealii::Triangulation<dim> &mesh, const Settings &settings);

/// For a mesh that deal.II made, whose ids are its only groups. `advice` ends the message on an id
/// that it lacks.
template <int dim>
MeshDetails details_from_ids(const dealii::Triangulation<dim> &mesh, const Settings &settings,
                             const std::string &advice = "");
} // namespace solve
