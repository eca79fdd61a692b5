#include "support/meshes.h"

#include "support/functions.h"

#include <deal.II/distributed/fully_distributed_tria.h>
#include <deal.II/distributed/shared_tria.h>
#include <deal.II/distributed/tria.h>

#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_in.h>
#include <deal.II/grid/grid_tools.h>
#include <deal.II/grid/tria_description.h>

#include <cstdlib>

namespace lobatto::testing
{
namespace
{
using namespace dealii;

/// Four columns of cells: Cartesian, affine, and two multilinear ones. A displacement curves the
/// last.
template <int dim>
void make_mixed(Triangulation<dim> &mesh)
{
  std::vector<unsigned int> counts(dim, 2);
  counts[0] = 4;
  Point<dim> far_corner;
  for (unsigned int d = 0; d < dim; ++d)
    far_corner[d] = 1;
  GridGenerator::subdivided_hyper_rectangle(mesh, counts, Point<dim>(), far_corner, true);
  GridTools::transform(
      [](Point<dim> x) {
        if (x[0] > 0.6)
          x[dim - 1] += 0.05 * noise(hash(0, x));
        x[dim - 1] += 0.3 * std::max(0., x[0] - 0.25);
        return x;
      },
      mesh);
}

template <int dim>
void make_twisted(Triangulation<dim> &mesh, [[maybe_unused]] const unsigned int orientation)
{
  if constexpr (dim == 3)
    GridGenerator::non_standard_orientation_mesh(
        mesh, (orientation & 1) == 0, (orientation & 2) != 0, (orientation & 4) != 0, false);
  for (const auto &cell : mesh.cell_iterators())
    for (const auto &face : cell->face_iterators())
      if (face->at_boundary())
        face->set_boundary_id(face->center()[2] > 0.25 ? 1 : 0);
}

/// The unit cube with one cell along the last axis.
template <int dim>
void make_plate(Triangulation<dim> &mesh, const unsigned int n)
{
  std::vector<unsigned int> counts(dim, n);
  counts.back() = 1;
  Point<dim> far_corner;
  for (unsigned int d = 0; d < dim; ++d)
    far_corner[d] = 1;
  GridGenerator::subdivided_hyper_rectangle(mesh, counts, Point<dim>(), far_corner, true);
}

/// The unit cube, whose faces have the boundary ids 0 to 2 dim - 1.
template <int dim>
void make_cube(Triangulation<dim> &mesh, const Settings &settings)
{
  const int n = settings.integer("subdivisions");
  GridGenerator::subdivided_hyper_cube(mesh, n, 0, 1, true);
  for (const auto &cell : mesh.cell_iterators()) {
    unsigned int index_sum = 0;
    for (unsigned int d = 0; d < dim; ++d)
      index_sum += static_cast<unsigned int>(cell->center()[d] * n);
    cell->set_material_id(index_sum % 2);
  }

  const double amplitude = settings.number("distortion") / n;
  const double shear = settings.is("mesh", "sheared") ? 0.3 : 0;
  GridTools::transform(
      [&](Point<dim> x) {
        // The boundary stays, so that periodic faces still match.
        const bool inside = *std::min_element(&x[0], &x[0] + dim) > 1e-9 &&
                            *std::max_element(&x[0], &x[0] + dim) < 1 - 1e-9;
        const auto key = hash(settings.integer("seed"), x);
        for (unsigned int d = 0; d < dim && inside; ++d)
          x[d] += amplitude * noise(hash(key, d));
        for (unsigned int d = 0; d + 1 < dim; ++d)
          x[d] += shear * x[d + 1];
        return x;
      },
      mesh);
}

template <int dim>
void make_coarse_mesh(Triangulation<dim> &mesh, const Settings &settings)
{
  const std::string &name = settings.text("mesh");
  const char *data = std::getenv("LOBATTO_TEST_DATA");
  if (name == "cube" || name == "sheared")
    return make_cube(mesh, settings);

  if constexpr (dim == 1)
    settings.reject("mesh");
  else if (name == "mixed")
    make_mixed(mesh);
  else if (name == "twisted" && dim == 3)
    make_twisted(mesh, settings.integer("orientation"));
  else if (name == "plate")
    make_plate(mesh, settings.integer("subdivisions"));
  else if (name == "ball")
    GridGenerator::hyper_ball(mesh);
  else if (name == "shell")
    GridGenerator::hyper_shell(mesh, Point<dim>(), 0.5, 1, dim == 2 ? 8 : 6, true);
  else if (name == "thin shell")
    GridGenerator::quarter_hyper_shell(mesh, Point<dim>(), 0.995, 1, dim == 2 ? 8 : 3, true);
  else if (name.find(".msh") != std::string::npos && data != nullptr)
    GridIn<dim>(mesh).read(std::string(data) + "/meshes/" + name);
  else
    settings.reject("mesh");
  for (const auto &cell : mesh.cell_iterators())
    cell->set_material_id(cell->id().get_coarse_cell_id() % 2);
}

template <int dim>
void add_periodicity(Triangulation<dim> &mesh, const Settings &settings)
{
  std::vector<GridTools::PeriodicFacePair<typename Triangulation<dim>::cell_iterator>> pairs;
  for (const unsigned int d : settings.integers("periodic"))
    GridTools::collect_periodic_faces(mesh, 2 * d, 2 * d + 1, d, pairs);
  if (!pairs.empty())
    mesh.add_periodicity(pairs);
}

template <int dim>
RefinementCase<dim> refinement_of(const CellAccessor<dim> &cell, const Settings &settings)
{
  const auto refine_if = [](const bool condition) {
    return RefinementCase<dim>(condition ? RefinementCase<dim>::isotropic_refinement
                                         : RefinementCase<dim>::no_refinement);
  };
  const std::string &rule = settings.text("refine");
  const auto coarse_cell = cell.id().get_coarse_cell_id();
  const auto key = hash(settings.integer("seed"), cell.id().to_string());
  if (rule == "first")
    return refine_if(coarse_cell == 0);
  if (rule == "second")
    return refine_if(coarse_cell == 1);
  if (rule == "all but first")
    return refine_if(coarse_cell != 0);
  if (rule == "corner")
    return refine_if(cell.vertex(0).norm() < 1e-12);
  if (rule == "random")
    return refine_if(key % 10 < 3 || (coarse_cell == 0 && cell.level() == 0));
  // In 3D, deal.II 9.4 never finishes closing the constraints of such a mesh.
  if (rule == "anisotropic" && dim == 2)
    return key % 2 == 0 ? RefinementCase<dim>::cut_axis(key / 2 % dim) : refine_if(false);
  if (rule != "center")
    settings.reject("refine");
  Point<dim> offset = cell.center();
  for (unsigned int d = 0; d < dim; ++d)
    offset[d] -= 0.5;
  return refine_if(offset.norm() < 0.3);
}

/// Grades the globally refined cells geometrically, to a 1,000th of their height at the wall.
/// Vertices of finer cells stay in the middle of those.
template <int dim>
void grade_into_layer(Triangulation<dim> &mesh, const Settings &settings)
{
  const bool is_shell = settings.is("mesh", "shell");
  const int n = (is_shell ? 1 : settings.integer("subdivisions"))
                << settings.integer("global refinements");
  double q = 2;
  for (int step = 0; step < 200; ++step)
    q = std::pow(1 + 1000 * n * (q - 1), 1. / n);
  const auto graded = [&](const double t) {
    const double below = std::floor(n * t);
    return (std::pow(q, below) * (1 + (q - 1) * (n * t - below)) - 1) / (std::pow(q, n) - 1);
  };
  GridTools::transform(
      [&](Point<dim> x) {
        if (is_shell)
          x *= (1 + graded(2 * x.norm() - 1)) / (2 * x.norm());
        else
          x[dim - 1] = graded(x[dim - 1]);
        return x;
      },
      mesh);
}

template <int dim>
void build(Triangulation<dim> &mesh, const Settings &settings)
{
  make_coarse_mesh(mesh, settings);
  add_periodicity(mesh, settings);
  mesh.refine_global(settings.integer("global refinements"));
  const int n_steps = settings.is("refine", "none") ? 0 : settings.integer("refinement steps");
  for (int step = 0; step < n_steps; ++step) {
    // A shared mesh needs the same flags on all ranks; a distributed one ignores those of others.
    for (const auto &cell : mesh.active_cell_iterators())
      if (const auto cut = refinement_of<dim>(*cell, settings); cut)
        cell->set_refine_flag(cut);
    mesh.execute_coarsening_and_refinement();
  }

  if (settings.is("layer", "yes"))
    grade_into_layer(mesh, settings);
  const double aspect = settings.number("aspect"), turn = settings.number("turn");
  if (aspect != 1 || turn != 0)
    GridTools::transform(
        [&](Point<dim> x) {
          x[dim - 1] /= aspect;
          return Point<dim>(turned(Tensor<1, dim>(x), turn));
        },
        mesh);

  const double warp = settings.number("warp");
  const double size = settings.number("size");
  const double offset = settings.number("offset");
  if (warp != 0 || size != 1 || offset != 0)
    GridTools::transform(
        [&](Point<dim> x) {
          double bump = warp;
          for (unsigned int d = 0; d < dim; ++d)
            bump *= std::sin(numbers::PI * x[d]);
          for (unsigned int d = 0; d < dim; ++d)
            x[d] = (x[d] + bump / (d + 1)) * size + offset;
          return x;
        },
        mesh);
}

template <int dim>
std::unique_ptr<Triangulation<dim>> make_fully_distributed(const Settings &settings)
{
  Triangulation<dim> whole(Triangulation<dim>::limit_level_difference_at_vertices);
  build(whole, settings);
  GridTools::partition_triangulation_zorder(Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD), whole);

  auto mesh = std::make_unique<parallel::fullydistributed::Triangulation<dim>>(MPI_COMM_WORLD);
  for (const auto id : whole.get_manifold_ids())
    if (id != numbers::flat_manifold_id)
      mesh->set_manifold(id, whole.get_manifold(id));
  mesh->create_triangulation(
      TriangulationDescription::Utilities::create_description_from_triangulation(whole,
                                                                                 MPI_COMM_WORLD));
  return mesh;
}
} // namespace

template <int dim>
std::unique_ptr<Triangulation<dim>> make_mesh(const Settings &settings)
{
  using Shared = parallel::shared::Triangulation<dim>;
  const std::string &kind = settings.text("triangulation");
  if (kind == "fully distributed")
    return make_fully_distributed<dim>(settings);

  std::unique_ptr<Triangulation<dim>> mesh;
  if (kind == "serial")
    mesh = std::make_unique<Triangulation<dim>>();
  // p4est has no meshes in one dimension.
  else if (kind == "shared" || kind == "shared whole" || dim == 1)
    mesh = std::make_unique<Shared>(MPI_COMM_WORLD, Triangulation<dim>::none,
                                    kind != "shared whole", Shared::partition_zorder);
  else if (kind != "distributed")
    settings.reject("triangulation");
  else if constexpr (dim > 1)
    mesh = std::make_unique<parallel::distributed::Triangulation<dim>>(MPI_COMM_WORLD);
  build(*mesh, settings);
  return mesh;
}

template std::unique_ptr<Triangulation<1>> make_mesh(const Settings &);
template std::unique_ptr<Triangulation<2>> make_mesh(const Settings &);
template std::unique_ptr<Triangulation<3>> make_mesh(const Settings &);
} // namespace lobatto::testing
