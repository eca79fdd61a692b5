#include "geometry.h"

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q_cache.h>

namespace solve
{
namespace
{
using namespace dealii;

/// The quadratic map through 3^dim nodes, with x running fastest.
template <int dim>
Point<dim> on_curved_cell(const Position *nodes, const Point<dim> &unit_point)
{
  std::array<std::array<double, 3>, dim> bases{};
  for (unsigned int axis = 0; axis < dim; ++axis) {
    const double t = unit_point[axis];
    bases[axis] = {{(1 - t) * (1 - 2 * t), 4 * t * (1 - t), t * (2 * t - 1)}};
  }
  Point<dim> point;
  for (unsigned int site = 0; site < (dim == 2 ? 9 : 27); ++site) {
    double weight = 1;
    for (unsigned int axis = 0, rest = site; axis < dim; ++axis, rest /= 3)
      weight *= bases[axis][rest % 3];
    for (unsigned int axis = 0; axis < dim; ++axis)
      point[axis] += weight * nodes[site][axis];
  }
  return point;
}
} // namespace

template <int dim>
std::unique_ptr<MappingQ<dim>> make_mapping(const Triangulation<dim> &mesh,
                                            const std::vector<Position> &curved_nodes,
                                            const unsigned int degree)
{
  if (curved_nodes.empty())
    return std::make_unique<MappingQ<dim>>(degree);

  const std::vector<Point<dim>> unit_points = FE_Q<dim>(2).get_unit_support_points();
  const auto support_points = [&](typename Triangulation<dim>::cell_iterator cell) {
    std::vector<Point<dim>> points = unit_points;
    for (; cell->level() > 0; cell = cell->parent()) {
      unsigned int child = 0;
      while (cell->parent()->child(child) != cell)
        ++child;
      for (Point<dim> &point : points)
        for (unsigned int axis = 0; axis < dim; ++axis)
          point[axis] = (point[axis] + (child >> axis & 1)) / 2;
    }
    for (Point<dim> &point : points)
      point = on_curved_cell(&curved_nodes[cell->index() * points.size()], point);
    return points;
  };
  auto mapping = std::make_unique<MappingQCache<dim>>(2);
  mapping->initialize(mesh, support_points);
  return mapping;
}

template std::unique_ptr<MappingQ<2>> make_mapping(const Triangulation<2> &,
                                                   const std::vector<Position> &, unsigned int);
template std::unique_ptr<MappingQ<3>> make_mapping(const Triangulation<3> &,
                                                   const std::vector<Position> &, unsigned int);
} // namespace solve
