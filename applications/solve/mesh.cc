#include "mesh.h"

#include "errors.h"
#include "input/generator_arguments.h"
#include "mesh_file.h"

#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_tools.h>

namespace solve
{
namespace
{
using namespace dealii;

template <int dim>
void generate_mesh(Mesh<dim> &mesh, const MeshSettings &settings, const SizeLimit &limit)
{
  try {
    limit.require_room_for(check_generator_arguments(settings, dim), "This mesh");
    GridGenerator::generate_from_name_and_arguments(mesh, settings.generator,
                                                    settings.generator_arguments);
  } catch (const std::exception &error) {
    fail("Cannot generate the ", dim, "D mesh \"", settings.generator, "\" with the arguments \"",
         settings.generator_arguments, "\": ", cause_of(error));
  }
}

/// By boundary id. Every rank has all coarse cells.
template <int dim>
std::map<unsigned int, std::size_t> count_coarse_boundary_faces(const Mesh<dim> &mesh)
{
  std::map<unsigned int, std::size_t> counts;
  for (const auto &cell : mesh.cell_iterators_on_level(0))
    for (const auto &face : cell->face_iterators())
      if (face->at_boundary())
        ++counts[face->boundary_id()];
  return counts;
}

template <int dim>
void join_periodic_boundaries(Mesh<dim> &mesh, const std::vector<BoundarySettings> &boundaries,
                              const Ids &ids)
{
  const auto n_faces = count_coarse_boundary_faces(mesh);
  std::vector<GridTools::PeriodicFacePair<typename Mesh<dim>::cell_iterator>> pairs;
  for (std::size_t section = 0; section < boundaries.size(); ++section) {
    const BoundarySettings &boundary = boundaries[section];
    if (boundary.type != BoundarySettings::Type::periodic)
      continue;
    const unsigned int first = ids.of_label({section, 0});
    const unsigned int second = ids.of_label({section, 1});
    try {
      if (n_faces.at(first) != n_faces.at(second))
        fail("They have different numbers of faces.");
      GridTools::collect_periodic_faces(mesh, first, second, boundary.direction, pairs);
    } catch (const std::exception &error) {
      fail("The boundaries ", to_text(boundary.heading.labels[0]), " and ",
           to_text(boundary.heading.labels[1]), " do not match in the direction ",
           "xyz"[boundary.direction], ". ", cause_of(error));
    }
  }
  if (!pairs.empty())
    mesh.add_periodicity(pairs);
}
} // namespace

template <int dim>
MeshDetails make_mesh(Mesh<dim> &mesh, const Settings &settings, const SizeLimit &limit)
{
  MeshDetails details;
  if (settings.mesh.generator.empty()) {
    Triangulation<dim> serial_mesh;
    agree_on_errors([&] { details = read_mesh_file(serial_mesh, settings); });
    mesh.copy_triangulation(serial_mesh);
  } else {
    generate_mesh(mesh, settings.mesh, limit);
    details = details_from_ids<dim>(mesh, settings);
  }

  const unsigned int n_refinements =
      settings.mesh.refinements +
      (settings.refinement.adaptive ? 0 : settings.refinement.cycles - 1);
  limit.require_room_for(mesh.n_global_active_cells() * std::pow(2., dim * n_refinements),
                         "Refining " + std::to_string(n_refinements) + " times");
  join_periodic_boundaries(mesh, settings.boundaries, details.boundaries);
  mesh.refine_global(settings.mesh.refinements);
  return details;
}

template MeshDetails make_mesh(Mesh<2> &, const Settings &, const SizeLimit &);
template MeshDetails make_mesh(Mesh<3> &, const Settings &, const SizeLimit &);
} // namespace solve
