#pragma once

// Reads the cells of a triangulation into plain arrays. Nothing here communicates.

#include "deal_ii/cell_selection.h"
#include "deal_ii/points.h"
#include "deal_ii/read_element.h"
#include "mesh/boundary.h"
#include "space/bricks.h"

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/fe/fe_nothing.h>
#include <deal.II/fe/fe_tools.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/fe/mapping_cartesian.h>
#include <deal.II/fe/mapping_q.h>
#include <deal.II/fe/mapping_q1.h>

#include <deal.II/grid/manifold.h>

#include <functional>
#include <typeinfo>

namespace lobatto::internal
{
/// Tells the cells with a hanging face or edge from the triangulation alone.
template <int dim>
class HangingCells
{
public:
  explicit HangingCells(const CellSelection<dim> &cells)
  {
    if (cells.is_level())
      return;
    const dealii::Triangulation<dim> &mesh = cells.mesh();
    if constexpr (dim > 1)
      for (const auto &cell : mesh.active_cell_iterators()) {
        if (cell->level() + 1 == static_cast<int>(mesh.n_levels()))
          break;
        for (const unsigned int l : cell->line_indices())
          if (const auto edge = cell->line(l); edge->has_children()) {
            hanging_edges.resize(mesh.n_raw_lines());
            hanging_edges[edge->child_index(0)] = hanging_edges[edge->child_index(1)] = true;
          }
      }
  }

  bool contains(const CellIterator<dim> &cell) const
  {
    if constexpr (dim > 1)
      for (unsigned int l = 0; !hanging_edges.empty() && l < cell->n_lines(); ++l)
        if (hanging_edges[cell->line_index(l)])
          return true;
    return false;
  }

private:
  std::vector<bool> hanging_edges;
};

/// The support points of a `MappingQ`, or of a class that is derived from it, which are all that
/// its cells' shapes depend on.
template <int dim>
class SupportPoints : dealii::MappingQ<dim>
{
public:
  /// Along an axis. Empty for another mapping.
  static std::vector<double> nodes_of(const dealii::Mapping<dim> &mapping)
  {
    const auto *polynomial = dynamic_cast<const dealii::MappingQ<dim> *>(&mapping);
    if (polynomial == nullptr || polynomial->get_degree() >= max_nodes_1d)
      return {};
    return read_rule(dealii::QGaussLobatto<1>(polynomial->get_degree() + 1)).points;
  }

  /// In deal.II's hierarchic order. Only derived classes may name the function.
  static std::vector<dealii::Point<dim>> of(const dealii::Mapping<dim> &mapping,
                                            const CellIterator<dim> &cell)
  {
    return (static_cast<const dealii::MappingQ<dim> &>(mapping).*
            &SupportPoints::compute_mapping_support_points)(cell);
  }
};

/// A mapping at some points of one cell after the other.
template <int dim>
class MappedPoints
{
public:
  MappedPoints(const dealii::Mapping<dim> &mapping, const dealii::Quadrature<dim> &points)
      : values(mapping, no_element, points,
               dealii::update_jacobians | dealii::update_quadrature_points)
  {
  }

  /// Faces are evaluated as points of the cell, so that their orientation plays no part.
  MappedPoints(const dealii::Mapping<dim> &mapping, const ShapeSampler &sampler)
      : MappedPoints(mapping, {points_of<dim>(sampler.reference_points()),
                               std::vector<double>(sampler.reference_points().size() / dim, 1.)})
  {
  }

  /// Valid until the next call.
  const FaceGeometry &operator()(const CellIterator<dim> &cell)
  {
    values.reinit(typename dealii::Triangulation<dim>::cell_iterator(cell));
    result.positions.clear();
    result.jacobians.clear();
    for (const unsigned int q : values.quadrature_point_indices())
      for (unsigned int d = 0; d < dim; ++d) {
        result.positions.push_back(values.quadrature_point(q)[d]);
        for (unsigned int e = 0; e < dim; ++e)
          result.jacobians.push_back(values.jacobian(q)[e][d]);
      }
    return result;
  }

private:
  dealii::FE_Nothing<dim> no_element;
  dealii::FEValues<dim> values;
  FaceGeometry result;
};

/// Collects cells' shapes and boundary faces. It asks the mapping only where the vertices do not
/// tell them, and runs `FEValues` only for a mapping that is no polynomial.
template <int dim>
class GeometryReader
{
public:
  GeometryReader(const dealii::Mapping<dim> &mapping, const CellSelection<dim> &cells,
                 const Rule &rule, const Size n_cells)
      : mapping(mapping), cells(cells), rule(rule), hanging_cells(cells),
        follows_manifolds(typeid(mapping) == typeid(dealii::MappingQ<dim>) ||
                          typeid(mapping) == typeid(dealii::MappingQ1<dim>)),
        is_linear(typeid(mapping) == typeid(dealii::MappingCartesian<dim>) ||
                  (follows_manifolds && SupportPoints<dim>::nodes_of(mapping).size() == 2)),
        shapes(dim, rule, is_linear ? std::vector<double>() : SupportPoints<dim>::nodes_of(mapping),
               n_cells),
        sampler(shapes, rule)
  {
    brick_roles.reserve(n_cells);
    if (shapes.is_polynomial())
      node_numbers =
          dealii::FETools::lexicographic_to_hierarchic_numbering<dim>(shapes.nodes.size() - 1);
  }

  void add(const CellIterator<dim> &cell)
  {
    const Index number = shapes.size();
    const MultilinearMap plain = map_through([&](const unsigned int v) { return cell->vertex(v); });
    const Geometry kind = plain.classify();
    brick_roles.push_back({is_box(kind), hanging_cells.contains(cell),
                           cell->manifold_id() != dealii::numbers::flat_manifold_id});

    const bool mapped = !is_linear && !(follows_manifolds && is_flat(cell));
    if (!mapped)
      shapes.add(plain, kind);
    else if (shapes.is_polynomial())
      add_polynomial(cell);
    else {
      const auto &[at_points, jacobians] = mapping_on(whole_cell)(cell);
      const auto vertices = mapping.get_vertices(cell);
      shapes.add_samples(map_through([&](const unsigned int v) { return vertices[v]; }), jacobians,
                         at_points);
    }
    // The device checks the curved ones.
    if (shapes.kind(number) != Geometry::curved)
      sampler.require_positive(number);

    for (int face = 0; face < 2 * dim; ++face)
      if (const std::optional<unsigned int> id = cells.boundary_id(cell, face)) {
        if (mapped && !shapes.is_polynomial()) {
          const FaceGeometry &geometry = mapping_on(face)(cell);
          boundary.add({number, face}, *id, geometry.jacobians, geometry.positions);
        } else
          boundary.add({number, face}, *id);
      }
  }

private:
  static constexpr int whole_cell = 2 * dim;

  void add_polynomial(const CellIterator<dim> &cell)
  {
    const std::vector<dealii::Point<dim>> points = SupportPoints<dim>::of(mapping, cell);
    positions.resize(points.size() * dim);
    for (Size node = 0; node < points.size(); ++node)
      for (unsigned int e = 0; e < dim; ++e)
        positions[node * dim + e] = points[node_numbers[node]][e];
    shapes.add_polynomial(positions);
  }

  template <typename Vertex>
  static MultilinearMap map_through(const Vertex &vertex)
  {
    std::array<double, dim << dim> coordinates{};
    for (unsigned int v = 0; v < 1U << dim; ++v) {
      const dealii::Point<dim> point = vertex(v);
      for (unsigned int e = 0; e < dim; ++e)
        coordinates[v * dim + e] = point[e];
    }
    return MultilinearMap::through(dim, coordinates.data());
  }

  static bool is_flat(const CellIterator<dim> &cell)
  {
    const auto flat = [](const auto &entity) {
      const auto &manifold = entity->get_manifold();
      return typeid(manifold) == typeid(dealii::FlatManifold<dim>);
    };
    bool result = flat(cell);
    if constexpr (dim > 1)
      for (const unsigned int l : cell->line_indices())
        result = result && flat(cell->line(l));
    if constexpr (dim > 2)
      for (const unsigned int f : cell->face_indices())
        result = result && flat(cell->face(f));
    return result;
  }

  MappedPoints<dim> &mapping_on(const int part)
  {
    std::unique_ptr<MappedPoints<dim>> &known = mapped_points[part];
    if (!known && part == whole_cell) {
      // As a tensor product, so that `MappingQ` evaluates it by sum factorisation.
      const std::vector<dealii::Point<1>> points_1d(rule.points.begin(), rule.points.end());
      known = std::make_unique<MappedPoints<dim>>(
          mapping, dealii::Quadrature<dim>(dealii::Quadrature<1>(points_1d, rule.weights)));
    } else if (!known)
      known = std::make_unique<MappedPoints<dim>>(mapping, ShapeSampler(shapes, rule, part));
    return *known;
  }

  const dealii::Mapping<dim> &mapping;
  const CellSelection<dim> &cells;
  const Rule &rule;
  HangingCells<dim> hanging_cells;
  bool follows_manifolds, is_linear;

public:
  CellShapes shapes;
  Boundary boundary;
  BrickRoles brick_roles;

private:
  ShapeSampler sampler;
  std::vector<unsigned int> node_numbers;
  // For each face, then for the cell.
  std::array<std::unique_ptr<MappedPoints<dim>>, whole_cell + 1> mapped_points;
  std::vector<double> positions;
};
} // namespace lobatto::internal
