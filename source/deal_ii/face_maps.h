#pragma once

// How a face lies in the cells beside it, from the numbers of their vertices. That needs none of
// deal.II's conventions for orientations and subfaces, but for a periodic pair.

#include "backend/portable/face_map.h"
#include "deal_ii/cell_selection.h"
#include "deal_ii/versions.h"

namespace lobatto::internal
{
template <int dim>
struct CellFace
{
  /// Along the cell's other axes, in halves of the face.
  using Position = std::array<int, 2>;

  /// Corners count along those axes too.
  unsigned int corner(const unsigned int k) const
  {
    const unsigned int low = 1U << number / 2;
    return cell->vertex_index(k % low + number % 2 * low + k / low * 2 * low);
  }

  /// For a vertex of the face or of its children.
  Position locate(const unsigned int vertex) const
  {
    for (unsigned int k = 0; k < 1U << (dim - 1); ++k)
      if (corner(k) == vertex)
        return {{int(k % 2 * 2), int(k / 2 * 2)}};
    if constexpr (dim == 3)
      for (const unsigned int l : cell->face(number)->line_indices())
        if (const auto edge = cell->face(number)->line(l);
            edge->has_children() && edge->child(0)->vertex_index(1) == vertex) {
          const Position a = locate(edge->vertex_index(0)), b = locate(edge->vertex_index(1));
          return {{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2}};
        }
    return {{1, dim - 2}};
  }

  /// For a position here: where it is on the `image` of this periodic face, which has its level.
  Position across(const Position position, const CellFace &image) const
  {
    const auto orientation =
        cell->get_triangulation().get_periodic_face_map().at({cell, number}).second;
    std::array<Position, dim> corners{};
    for (unsigned int k = 0; k < dim; ++k)
      for (const unsigned int v : cell->face(number)->vertex_indices())
        if (cell->face(number)->vertex_index(v) == corner(k))
          corners[k] =
              image.locate(image.cell->face(image.number)
                               ->vertex_index(periodic_vertex<dim>(cell, number, v, orientation)));
    Position result = corners[0];
    for (int t = 0; t + 1 < dim; ++t)
      for (int e = 0; e < 2; ++e)
        result[e] += position[t] * (corners[1 + t][e] - corners[0][e]) / 2;
    return result;
  }

  CellIterator<dim> cell;
  unsigned int number;
};

/// From the whole face of `inside` to that of `outside`, which is the same or coarser.
template <int dim>
FaceMap map_between(const CellFace<dim> &inside, const CellFace<dim> &outside,
                    const bool is_periodic)
{
  FaceMap map;
  if constexpr (dim > 1) {
    const auto locate = [&](const unsigned int k) {
      if (!is_periodic)
        return outside.locate(inside.corner(k));
      const CellFace<dim> peer{inside.cell->level() > outside.cell->level() ? inside.cell->parent()
                                                                            : inside.cell,
                               inside.number};
      return peer.across(peer.locate(inside.corner(k)), outside);
    };
    const auto start = locate(0);
    for (int t = 0; t + 1 < dim; ++t) {
      const auto end = locate(1 + t);
      map.swapped = map.swapped || (t == 0 && end[0] == start[0]);
      const int from = start[map.cell_axis(t)], to = end[map.cell_axis(t)];
      map.pieces[t] = (from + to == 2 ? 0 : from + to == 1 ? 2 : 4) + (to < from ? 1 : 0);
    }
  }
  return map;
}
} // namespace lobatto::internal
