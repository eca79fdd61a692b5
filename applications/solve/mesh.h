#pragma once

#include "settings.h"
#include "size_limit.h"

#include <deal.II/distributed/tria.h>

namespace solve
{
template <int dim>
using Mesh = dealii::parallel::distributed::Triangulation<dim>;

/// Reads or generates the mesh, checks the ids that the settings name, joins periodic boundaries,
/// and refines. Collective.
template <int dim>
void make_mesh(Mesh<dim> &mesh, const Settings &settings, const SizeLimit &limit);

/// The boundary ids of all ranks, ascending.
template <int dim>
std::vector<unsigned int> boundary_ids_of(const Mesh<dim> &mesh);
} // namespace solve
