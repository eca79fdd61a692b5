#pragma once

#include "deal_ii/face_maps.h"
#include "deal_ii/read_cells.h"
#include "mesh/skeleton.h"

namespace lobatto::internal
{
/// Collects the sides of a rank's cells. Nothing here communicates.
template <int dim>
class SkeletonReader
{
public:
  /// `mesh` has the same cells.
  SkeletonReader(const dealii::Mapping<dim> &mapping, const CellSelection<dim> &cells,
                 const Mesh &mesh, const Rule &rule, const int n_ranks)
      : mapping(mapping), cells(cells), shapes(mesh.shapes), rule(rule), n_ranks(n_ranks)
  {
    sides.reserve(Size(2) * dim * mesh.n_cells());
  }

  std::shared_ptr<const Skeleton> read()
  {
    cells.for_each_owned_cell(
        [&](const CellIterator<dim> &cell, const TreePosition & /*position*/) {
          for (unsigned int face = 0; face < 2 * dim; ++face)
            add_face({cell, face});
          ++n_cells;
        });
    return std::make_shared<const Skeleton>(std::move(sides), std::move(stored));
  }

private:
  using Own = CellFace<dim>;

  std::uint64_t key_of(const Own &face) const { return 8 * cells.name_of(face.cell) + face.number; }

  void add_face(const Own &own)
  {
    const auto &[cell, face] = own;
    const bool is_periodic = cell->at_boundary(face) && cell->has_periodic_neighbor(face);
    const Size n_before = sides.size();
    if (is_periodic)
      add_neighbour(own, {cell->periodic_neighbor(face), cell->periodic_neighbor_face_no(face)},
                    true);
    else if (!cell->at_boundary(face))
      add_neighbour(own, {cell->neighbor(face), dim > 1 ? cell->neighbor_face_no(face) : 1 - face},
                    false);
    if (sides.size() == n_before)
      add(own, {key_of(own),
                n_cells,
                Side::no_rank,
                cells.boundary_id(cell, face).value(),
                false,
                {{static_cast<unsigned char>(face), 0}}});
  }

  /// `other` has the whole face or more, or its descendants have parts of it.
  void add_neighbour(const Own &own, const Own &other, const bool is_periodic)
  {
    if (cells.is_selected(other.cell)) {
      require(cells.knows(other.cell),
              "A discontinuous space needs the cells beyond periodic faces, but one is artificial. "
              "Build the triangulation without artificial cells.");
      if (!cells.is_empty(other.cell))
        add_pair(own, other, is_periodic);
      return;
    }
    require(!is_periodic || other.cell->n_children() == 1U << dim,
            "A discontinuous space takes no anisotropic refinement at a periodic face.");
    for (unsigned int k = 0; k < other.cell->n_children(); ++k)
      if (const Own child{other.cell->child(k), other.number};
          is_periodic || dim == 1
              ? (k >> other.number / 2 & 1U) == other.number % 2
              : is_part_of(child.cell->face(child.number), own.cell->face(own.number)))
        add_neighbour(own, child, is_periodic);
  }

  template <typename FaceIterator>
  static bool is_part_of(const FaceIterator &part, const FaceIterator &whole)
  {
    bool found = part->index() == whole->index();
    if constexpr (dim > 1)
      for (unsigned int k = 0; !found && k < whole->n_children(); ++k)
        found = is_part_of<FaceIterator>(part, whole->child(k));
    return found;
  }

  static bool is_outside(const Own &own, const Own &other, const bool is_periodic,
                         const bool otherwise)
  {
    if (dim == 1 ||
        (is_periodic ? own.cell->level() == other.cell->level()
                     : own.cell->face_index(own.number) == other.cell->face_index(other.number)))
      return otherwise;
    return is_periodic ? own.cell->level() < other.cell->level()
                       : own.cell->face(own.number)->has_children();
  }

  void add_pair(const Own &own, const Own &other, const bool is_periodic)
  {
    // In a structured mesh, normals point along the axes.
    const bool is_second =
        own.number % 2 != other.number % 2 ? own.number % 2 == 0 : key_of(own) > key_of(other);
    const bool own_is_outside = is_outside(own, other, is_periodic, is_second);
    const Own &inside = own_is_outside ? other : own, &outside = own_is_outside ? own : other;
    add(own,
        {key_of(inside),
         n_cells,
         cells.rank_of(other.cell, n_ranks),
         0,
         own_is_outside,
         {{static_cast<unsigned char>(inside.number), static_cast<unsigned char>(outside.number)}},
         map_between(inside, outside, is_periodic)});
  }

  void add(const Own &own, const Side &side)
  {
    if (shapes.kind(n_cells) == Geometry::curved && !shapes.is_polynomial()) {
      std::unique_ptr<MappedPoints<dim>> &points =
          mapped_points[{side.number(), side.own_map().key()}];
      if (!points)
        points = std::make_unique<MappedPoints<dim>>(
            mapping, ShapeSampler(shapes, axes_of_side(dim, side, rule.points)));
      stored.emplace(sides.size(), (*points)(own.cell));
    }
    sides.push_back(side);
  }

  const dealii::Mapping<dim> &mapping;
  const CellSelection<dim> &cells;
  const CellShapes &shapes;
  const Rule &rule;
  int n_ranks;

  Index n_cells = 0;
  HostArray<Side> sides;
  std::map<Size, FaceGeometry> stored;
  /// By face number and map.
  std::map<std::pair<int, int>, std::unique_ptr<MappedPoints<dim>>> mapped_points;
};
} // namespace lobatto::internal
