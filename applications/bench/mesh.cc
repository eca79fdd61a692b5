#include "mesh.h"

#include <deal.II/distributed/tria.h>

#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_in.h>
#include <deal.II/grid/grid_tools.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <map>

namespace bench
{
using namespace dealii;

namespace
{
// Each function `coarse_…` fills a coarse mesh and returns how often to refine it.

double cells_per_side(const MeshChoice &choice)
{
  return (std::pow(choice.n_dofs, 1. / choice.dimension) - 1) / choice.degree;
}

unsigned int nearest_count(const double x)
{
  return static_cast<unsigned int>(std::max(1., std::round(x)));
}

/// The coarsest cube with a multiple of `step` cells a side that refines to `n_fine` a side.
template <int dim>
unsigned int subdivide(Triangulation<dim> &mesh, unsigned int n_fine, const unsigned int step = 1)
{
  unsigned int n_refinements = 0;
  for (; n_fine % (2 * step) == 0; n_fine /= 2)
    ++n_refinements;
  GridGenerator::subdivided_hyper_cube(mesh, n_fine);
  return n_refinements;
}

/// Its cells come in uniformly refined blocks with about 16 intervals between DoFs a side.
template <int dim>
unsigned int coarse_cube(Triangulation<dim> &mesh, const MeshChoice &choice)
{
  constexpr std::array<unsigned int, 5> block_sides = {{16, 8, 4, 4, 2}};
  unsigned int block = block_sides.at(std::min(choice.degree, 5U) - 1);
  while (block > 1 && block > cells_per_side(choice))
    block /= 2;
  return subdivide(mesh, block * nearest_count(cells_per_side(choice) / block));
}

template <int dim>
unsigned int coarse_distorted_cube(Triangulation<dim> &mesh, const MeshChoice &choice)
{
  GridGenerator::subdivided_hyper_cube(mesh, nearest_count(cells_per_side(choice) / 4));
  GridTools::distort_random(0.2, mesh);
  return 2;
}

template <int dim>
unsigned int coarse_shell(Triangulation<dim> &mesh, const MeshChoice &choice)
{
  // Coarse meshes of 6, 12 and 24 cells bring the size within a factor of √2.
  const double n_cells = choice.n_dofs / std::pow(choice.degree, dim);
  const unsigned int n_doublings = nearest_count(std::log2(n_cells / 3)) - 1;
  GridGenerator::hyper_shell(mesh, Point<dim>(), 0.5, 1, 6U << (n_doublings % dim));
  return n_doublings / dim;
}

/// CEED's Kershaw mesh with ε: over six layers in x, the middle planes in y and z swing
/// between ε/2 and 1 − ε/2. The map is multilinear in each coarse cell.
template <int dim>
unsigned int coarse_kershaw(Triangulation<dim> &mesh, const MeshChoice &choice,
                            const double epsilon)
{
  static constexpr std::array<double, 8> swing = {{0, 0, 1, 0.5, 0, 1, 1, 1}};
  const unsigned int n_refinements =
      subdivide(mesh, 6 * nearest_count(cells_per_side(choice) / 6), 6);
  GridTools::transform(
      [=](Point<dim> p) {
        const auto layer = static_cast<unsigned int>(6 * p[0]);
        const double t = 6 * p[0] - layer;
        const double middle =
            epsilon / 2 + (1 - epsilon) * ((1 - t) * swing.at(layer) + t * swing.at(layer + 1));
        for (int d = 1; d < dim; ++d)
          p[d] = p[d] <= 0.5 ? 2 * p[d] * middle : 1 - 2 * (1 - p[d]) * (1 - middle);
        return p;
      },
      mesh);
  return n_refinements;
}

/// Two cells thick when it is refined once.
template <int dim>
unsigned int coarse_plate(Triangulation<dim> &mesh, const MeshChoice &choice)
{
  const double n_across = std::pow(choice.n_dofs / (2 * choice.degree + 1), 1. / (dim - 1));
  std::vector<unsigned int> counts(dim, nearest_count((n_across - 1) / choice.degree / 2));
  counts.back() = 1;
  Point<dim> corner;
  for (int d = 0; d < dim; ++d)
    corner[d] = 1;
  GridGenerator::subdivided_hyper_rectangle(mesh, counts, Point<dim>(), corner);
  return 1;
}

template <int dim>
unsigned int coarse_file(Triangulation<dim> &mesh, const MeshChoice &choice)
{
  if (!std::ifstream(choice.name))
    throw std::runtime_error("The mesh \"" + choice.name +
                             "\" is neither built in nor a readable file. See --help.");
  GridIn<dim> reader;
  reader.attach_triangulation(mesh);
  reader.read(choice.name);
  return choice.n_refinements;
}

template <int dim>
unsigned int coarse_mesh(Triangulation<dim> &mesh, MeshChoice choice)
{
  if (choice.name == "refined-ball")
    choice.n_dofs /= (1 + std::pow(2, dim)) / 2;
  if (!is_built_in(choice.name))
    return coarse_file(mesh, choice);
  if (choice.name == "distorted")
    return coarse_distorted_cube(mesh, choice);
  if (choice.name == "shell")
    return coarse_shell(mesh, choice);
  if (choice.name == "kershaw" || choice.name == "kershaw-0.05")
    return coarse_kershaw(mesh, choice, choice.name == "kershaw" ? 0.3 : 0.05);
  if (choice.name == "plate" || choice.name == "thin-plate")
    return coarse_plate(mesh, choice);
  if (choice.name != "unrefined")
    return coarse_cube(mesh, choice);
  GridGenerator::subdivided_hyper_cube(mesh, nearest_count(cells_per_side(choice)));
  return 0;
}

/// By name, the built-in meshes and their extent along the last axis.
const std::map<std::string, double> heights = {
    {"cube", 1},      {"pinned", 1},        {"turned", 1},         {"distorted", 1},
    {"shell", 1},     {"refined-ball", 1},  {"kershaw", 1},        {"kershaw-0.05", 1},
    {"unrefined", 1}, {"layer", 1},         {"stretched-10", 0.1}, {"stretched-100", 0.01},
    {"plate", 0.01},  {"thin-plate", 0.001}};

/// Makes the cube's cells shrink geometrically along the last axis, to 1/1,000 of their width.
template <int dim>
void grade_into_layer(Triangulation<dim> &mesh)
{
  const double n = std::round(std::pow(double(mesh.n_global_active_cells()), 1. / dim));
  if (n < 2)
    return;
  // The heights add up to (qⁿ - 1) / (q - 1) times the first.
  double q = 2;
  for (int step = 0; step < 200; ++step)
    q = std::pow(1 + 1000 * n * (q - 1), 1 / n);
  GridTools::transform(
      [=](Point<dim> p) {
        p[dim - 1] = (std::pow(q, n * p[dim - 1]) - 1) / (std::pow(q, n) - 1);
        return p;
      },
      mesh);
}

/// About the axis (1, 2, 3), or in the plane.
template <int dim>
void turn(Triangulation<dim> &mesh)
{
  constexpr double angle = 0.7;
  if constexpr (dim == 3)
    GridTools::rotate(Tensor<1, 3>({1, 2, 3}) / std::sqrt(14.), angle, mesh);
  else
    GridTools::rotate(angle, mesh);
}

/// The ball has half the unit cube's volume.
template <int dim>
void refine_ball(Triangulation<dim> &mesh)
{
  const double radius = std::pow((dim == 2 ? 0.5 : 0.375) / numbers::PI, 1. / dim);
  Point<dim> centre;
  for (int d = 0; d < dim; ++d)
    centre[d] = 0.5;
  for (const auto &cell : mesh.active_cell_iterators())
    if (cell->is_locally_owned() && cell->center().distance(centre) < radius)
      cell->set_refine_flag();
  mesh.execute_coarsening_and_refinement();
}
} // namespace

bool is_built_in(const std::string &mesh)
{
  return heights.count(mesh) > 0;
}

template <int dim>
std::unique_ptr<Triangulation<dim>> make_mesh(const MeshChoice &choice)
{
  auto mesh = std::make_unique<Triangulation<dim>>();
  const unsigned int n_refinements = coarse_mesh(*mesh, choice);
  if (is_built_in(choice.name) && heights.at(choice.name) != 1)
    GridTools::transform(
        [height = heights.at(choice.name)](Point<dim> p) {
          p[dim - 1] *= height;
          return p;
        },
        *mesh);
  if (choice.name == "turned")
    turn(*mesh);
  if (choice.fixed == MeshChoice::Fixed::left_side)
    for (const auto &face : mesh->active_face_iterators())
      if (face->at_boundary())
        face->set_boundary_id(face->center()[0] < 1e-12 ? 0 : 1);
  if (Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD) > 1) {
    auto distributed = std::make_unique<parallel::distributed::Triangulation<dim>>(MPI_COMM_WORLD);
    distributed->copy_triangulation(*mesh);
    mesh = std::move(distributed);
  }
  mesh->refine_global(n_refinements);
  if (choice.name == "refined-ball")
    refine_ball(*mesh);
  if (choice.name == "layer")
    grade_into_layer(*mesh);
  return mesh;
}

template std::unique_ptr<Triangulation<2>> make_mesh(const MeshChoice &);
template std::unique_ptr<Triangulation<3>> make_mesh(const MeshChoice &);
} // namespace bench
