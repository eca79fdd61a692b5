#pragma once

#include "input/sections.h"
#include "size_limit.h"

#include <deal.II/distributed/tria.h>

namespace solve
{
template <int dim>
using Mesh = dealii::parallel::distributed::Triangulation<dim>;

/// What a triangulation cannot hold. It is the same on all ranks.
struct MeshDetails
{
  Ids materials, boundaries;
  /// For coarse cells of second order, 3^dim each, with x running fastest. Else empty.
  std::vector<Position> curved_nodes;
};

/// Reads or generates the mesh, finds the groups that the settings name, joins periodic boundaries,
/// and refines. Collective.
template <int dim>
MeshDetails make_mesh(Mesh<dim> &mesh, const Settings &settings, const SizeLimit &limit);
} // namespace solve
