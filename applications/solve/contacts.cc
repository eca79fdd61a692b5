#include "contacts.h"

#include <deal.II/grid/tria_accessor.h>
#include <deal.II/grid/tria_iterator.h>

namespace solve
{
namespace
{
using namespace dealii;

template <int dim>
struct Probe
{
  /// Just outside the face.
  Point<dim> point;
  Point<dim> face_centre;
  int cell;
};

/// Makes a k-d tree: the middle probe divides the others along the axis, and so on in each half.
template <int dim>
void sort_into_tree(Probe<dim> *begin, Probe<dim> *end, const unsigned int axis)
{
  if (begin == end)
    return;
  Probe<dim> *middle = begin + (end - begin) / 2;
  std::nth_element(begin, middle, end,
                   [&](const auto &a, const auto &b) { return a.point[axis] < b.point[axis]; });
  sort_into_tree(begin, middle, (axis + 1) % dim);
  sort_into_tree(middle + 1, end, (axis + 1) % dim);
}

template <int dim>
const Probe<dim> *find_probe_in(const CellAccessor<dim> &cell, const BoundingBox<dim> &box,
                                const Probe<dim> *begin, const Probe<dim> *end,
                                const unsigned int axis)
{
  if (begin == end)
    return nullptr;
  const Probe<dim> *middle = begin + (end - begin) / 2, *found = nullptr;
  if (middle->cell != cell.index() && box.point_inside(middle->point) &&
      cell.point_inside(middle->point))
    return middle;
  if (box.lower_bound(axis) <= middle->point[axis])
    found = find_probe_in(cell, box, begin, middle, (axis + 1) % dim);
  if (found == nullptr && middle->point[axis] <= box.upper_bound(axis))
    found = find_probe_in(cell, box, middle + 1, end, (axis + 1) % dim);
  return found;
}
} // namespace

template <int dim>
std::optional<Position> find_unjoined_contact(const Triangulation<dim> &mesh)
{
  std::vector<Probe<dim>> probes;
  for (const auto &cell : mesh.active_cell_iterators())
    for (const auto &face : cell->face_iterators())
      if (face->at_boundary()) {
        // Far enough to cross a gap that is due to the few digits of a file.
        const Point<dim> centre = face->center();
        probes.push_back({centre + 1e-3 * (centre - cell->center()), centre, cell->index()});
      }
  Probe<dim> *begin = probes.data(), *end = begin + probes.size();
  sort_into_tree(begin, end, 0);
  for (const auto &cell : mesh.active_cell_iterators())
    if (const auto *probe = find_probe_in<dim>(*cell, cell->bounding_box(), begin, end, 0))
      return to_position(probe->face_centre);
  return std::nullopt;
}

template std::optional<Position> find_unjoined_contact(const Triangulation<2> &);
template std::optional<Position> find_unjoined_contact(const Triangulation<3> &);
} // namespace solve
