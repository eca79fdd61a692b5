#pragma once

#include "mesh.h"

// From what the program's own readers give to deal.II's mesh, with the same cells and vertices.

namespace solve
{
template <int dim>
void create_triangulation(dealii::Triangulation<dim> &mesh, const MeshData &data);

template <int dim>
void set_ids(dealii::Triangulation<dim> &mesh, const MeshData &data, const MeshDetails &details);

/// Those of `data`, for the cells as deal.II has turned them.
template <int dim>
std::vector<Position> curved_nodes_of(const dealii::Triangulation<dim> &mesh, const MeshData &data);
} // namespace solve
