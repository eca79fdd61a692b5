#include "triangulation.h"

#include "input/face_table.h"

#include <deal.II/grid/grid_tools.h>

namespace solve
{
using namespace dealii;

template <int dim>
void create_triangulation(Triangulation<dim> &mesh, const MeshData &data)
{
  std::vector<Point<dim>> vertices(data.vertices.size());
  for (std::size_t i = 0; i < vertices.size(); ++i)
    for (unsigned int axis = 0; axis < dim; ++axis)
      vertices[i][axis] = data.vertices[i][axis];
  std::vector<CellData<dim>> cells(data.cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i)
    std::copy_n(data.cells[i].vertices.begin(), 1 << dim, cells[i].vertices.begin());
  GridTools::consistently_order_cells(cells);
  mesh.create_triangulation(vertices, cells, {});
}

template <int dim>
void set_ids(Triangulation<dim> &mesh, const MeshData &data, const MeshDetails &details)
{
  for (const auto &cell : mesh.active_cell_iterators()) {
    cell->set_material_id(details.materials.of_region[data.cells[cell->index()].region]);
    for (const auto &face : cell->face_iterators()) {
      if (!face->at_boundary())
        continue;
      std::vector<unsigned int> vertices;
      for (const unsigned int v : face->vertex_indices())
        vertices.push_back(face->vertex_index(v));
      face->set_boundary_id(
          details.boundaries.of_region[data.boundary_faces.at(face_key(vertices))]);
    }
  }
}

template <int dim>
std::vector<Position> curved_nodes_of(const Triangulation<dim> &mesh, const MeshData &data)
{
  if (data.curved_nodes.empty())
    return {};
  constexpr int n_sites = dim == 2 ? 9 : 27;
  std::vector<Position> nodes;
  for (const auto &cell : mesh.active_cell_iterators()) {
    // Where the file has a vertex, in halves of the lattice's index.
    const auto half_site = [&](const unsigned int v) {
      const auto &vertices = data.cells[cell->index()].vertices;
      const int corner =
          std::find(vertices.begin(), vertices.end(), cell->vertex_index(v)) - vertices.begin();
      return (corner & 1) + 3 * (corner >> 1 & 1) + 9 * (corner >> 2);
    };
    for (int site = 0; site < n_sites; ++site) {
      int site_in_file = 2 * half_site(0);
      for (int axis = 0, rest = site; axis < dim; ++axis, rest /= 3)
        site_in_file += rest % 3 * (half_site(1 << axis) - half_site(0));
      nodes.push_back(data.curved_nodes[std::size_t{n_sites} * cell->index() + site_in_file]);
    }
  }
  return nodes;
}

template void create_triangulation(Triangulation<2> &, const MeshData &);
template void create_triangulation(Triangulation<3> &, const MeshData &);
template void set_ids(Triangulation<2> &, const MeshData &, const MeshDetails &);
template void set_ids(Triangulation<3> &, const MeshData &, const MeshDetails &);
template std::vector<Position> curved_nodes_of(const Triangulation<2> &, const MeshData &);
template std::vector<Position> curved_nodes_of(const Triangulation<3> &, const MeshData &);
} // namespace solve
