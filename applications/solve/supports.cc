#include "supports.h"

#include "errors.h"
#include "input/rigid_motions.h"

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/fe/fe_values.h>

namespace solve
{
namespace
{
using namespace dealii;

template <typename Cell>
unsigned int coarse_index_of(Cell cell)
{
  while (cell->level() > 0)
    cell = cell->parent();
  return cell->index();
}

/// Every rank has all coarse cells.
template <int dim>
RigidMotions motions_of_coarse_mesh(const Triangulation<dim> &mesh, const unsigned int n_components)
{
  std::vector<Position> vertices;
  std::vector<std::vector<unsigned int>> cells;
  for (const auto &cell : mesh.cell_iterators_on_level(0)) {
    cells.emplace_back();
    for (const unsigned int v : cell->vertex_indices()) {
      const unsigned int vertex = cells.back().emplace_back(cell->vertex_index(v));
      vertices.resize(std::max<std::size_t>(vertices.size(), vertex + 1));
      vertices[vertex] = to_position(cell->vertex(v));
    }
  }
  RigidMotions motions(vertices, cells, dim, n_components);

  for (const auto &cell : mesh.cell_iterators_on_level(0))
    for (const unsigned int f : cell->face_indices()) {
      if (!cell->at_boundary(f) || !cell->has_periodic_neighbor(f))
        continue;
      const auto other = cell->periodic_neighbor(f);
      const auto face = cell->face(f);
      const auto period =
          other->face(cell->periodic_neighbor_face_no(f))->center() - face->center();
      for (const unsigned int v : face->vertex_indices())
        motions.tie(cell->index(), to_position(face->vertex(v)), other->index(),
                    to_position(face->vertex(v) + period));
    }
  return motions;
}

/// A Dirichlet condition holds its support points, of which three along an edge tell all, and a
/// Robin condition the quadrature points where its coefficient is not zero.
template <int dim>
void hold_at_faces(RigidMotions &motions, const Equation<dim> &equation,
                   const typename Equation<dim>::Domain &domain)
{
  const auto supports = equation.supports(domain);
  const FiniteElement<dim> &fe = domain.dof_handler.get_fe().base_element(0);
  FEFaceValues<dim> nodes(domain.mapping, fe, QGaussLobatto<dim - 1>(std::min(fe.degree + 1, 3U)),
                          update_quadrature_points);
  FEFaceValues<dim> springs(domain.mapping, fe, QGauss<dim - 1>(fe.degree + 1),
                            update_quadrature_points);
  for (const auto &cell : domain.dof_handler.get_triangulation().active_cell_iterators()) {
    if (!cell->is_locally_owned() || !cell->at_boundary())
      continue;
    const unsigned int coarse_cell =
        coarse_index_of<typename Triangulation<dim>::cell_iterator>(cell);
    for (const unsigned int face : cell->face_indices()) {
      const auto support = supports.find(cell->face(face)->boundary_id());
      if (support == supports.end() || motions.is_known_to_be_held(coarse_cell))
        continue;
      const auto &[components, stiffness] = support->second;
      FEFaceValues<dim> &values = stiffness == nullptr ? nodes : springs;
      values.reinit(cell, face);
      for (const Point<dim> &point : values.get_quadrature_points())
        if (stiffness == nullptr || stiffness->value(point, 0) != 0)
          for (unsigned int component = 0; component < components.size(); ++component)
            if (components[component])
              motions.hold(coarse_cell, to_position(point), component);
    }
  }
}

template <int dim>
void hold_by_reaction(RigidMotions &motions, const Equation<dim> &equation,
                      const typename Equation<dim>::Domain &domain)
{
  const FiniteElement<dim> &fe = domain.dof_handler.get_fe().base_element(0);
  FEValues<dim> values(domain.mapping, fe, QGauss<dim>(fe.degree + 1), update_quadrature_points);
  for (const auto &cell : domain.dof_handler.get_triangulation().active_cell_iterators()) {
    const Formula<dim> *reaction =
        cell->is_locally_owned() ? equation.reaction_in(domain, cell->material_id()) : nullptr;
    if (reaction == nullptr)
      continue;
    const unsigned int coarse_cell =
        coarse_index_of<typename Triangulation<dim>::cell_iterator>(cell);
    if (motions.is_known_to_be_held(coarse_cell))
      continue;
    values.reinit(cell);
    for (const Point<dim> &point : values.get_quadrature_points())
      if (reaction->value(point, 0) != 0)
        motions.hold(coarse_cell, to_position(point), 0);
  }
}
} // namespace

template <int dim>
bool leaves_constant_free(const Equation<dim> &equation,
                          const typename Equation<dim>::Domain &domain)
{
  const unsigned int n_components = equation.n_components();
  RigidMotions motions =
      motions_of_coarse_mesh(domain.dof_handler.get_triangulation(), n_components);
  agree_on_errors([&] {
    hold_at_faces(motions, equation, domain);
    hold_by_reaction(motions, equation, domain);
  });
  std::vector<double> supports = motions.supports();
  MPI_Allreduce(MPI_IN_PLACE, supports.data(), static_cast<int>(supports.size()), MPI_DOUBLE,
                MPI_SUM, MPI_COMM_WORLD);

  const std::optional<FreeMotion> motion = motions.find_free_motion(supports);
  if (motion && !(n_components == 1 && motion->is_whole_mesh))
    fail(to_text(*motion, dim, n_components));
  return motion.has_value();
}

template bool leaves_constant_free(const Equation<2> &, const Equation<2>::Domain &);
template bool leaves_constant_free(const Equation<3> &, const Equation<3>::Domain &);
} // namespace solve
