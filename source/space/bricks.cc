#include "space/bricks.h"

#include "backend/portable/brick_layout.h"
#include "mesh/grid_index.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
namespace
{
// A larger brick no longer fits a GPU's registers and shared memory; a smaller one gains too little
// to pay for its launch.
constexpr int max_brick_intervals = 16, min_brick_intervals = 6;

/// Whether the `count` cells from `first` on have widths, and all the same.
template <typename Widths>
bool are_equal_boxes(const int dim, const Widths &widths_of, const Index first, const Index count,
                     const double tolerance)
{
  const double *expected = widths_of(first);
  for (Index cell = first; cell < first + count; ++cell) {
    const double *widths = widths_of(cell);
    if (widths == nullptr)
      return false;
    for (int d = 0; d < dim; ++d)
      if (!(std::abs(widths[d] - expected[d]) < tolerance * expected[d]))
        return false;
  }
  return true;
}

template <int dim>
void locate_nodes(const int degree, const Index n_components, const BrickGroup &group,
                  BrickNodes &nodes)
{
  const BrickLayout<dim> layout{degree * group.cells_per_side() + 1};
  const int n_nodes = power(degree + 1, dim);
  nodes.inner.resize(Size(n_components) * layout.n_inner());
  nodes.shell.resize(Size(n_components) * layout.n_shell());
  for (Index cell = 0; cell < group.n_cells(dim); ++cell) {
    GridPoint corner{};
    for (int bit = 0; bit < dim * group.generations; ++bit)
      corner[bit % dim] += static_cast<int>((cell >> bit & 1U) * degree << (bit / dim));
    for (int node = 0; node < n_nodes; ++node) {
      const GridPoint point = grid_point(node, degree + 1);
      const int a = corner[0] + point[0], b = dim == 3 ? corner[1] + point[1] : 0;
      const int layer = corner[dim - 1] + point[dim - 1];
      for (Index c = 0; c < n_components; ++c)
        (layout.on_shell(a, b, layer)
             ? nodes.shell[c * layout.n_shell() + layout.shell_position(a, b, layer)]
             : nodes.inner[c * layout.n_inner() + layout.inner_position(a, b, layer)]) =
            (cell * n_components + c) * n_nodes + node;
    }
  }
}
} // namespace

std::vector<BrickGroup> find_bricks(const Mesh &mesh, const int degree,
                                    const std::function<const double *(Index)> &widths)
{
  std::vector<BrickGroup> groups;
  for (int generations = 4; mesh.dim > 1 && generations > 0; --generations)
    if (const int intervals = degree << generations;
        intervals <= max_brick_intervals && intervals >= min_brick_intervals)
      groups.push_back({generations, {}});
  // Blocks nest, so the first that starts at a cell is the largest that holds it.
  for (Index cell = 0; !groups.empty() && cell < mesh.n_cells();) {
    const auto group = std::find_if(groups.begin(), groups.end(), [&](const BrickGroup &kind) {
      return starts_uniform_block(mesh.tree, mesh.dim, cell, kind.generations) &&
             are_equal_boxes(mesh.dim, widths, cell, kind.n_cells(mesh.dim), geometric_round_off);
    });
    if (group != groups.end())
      group->first_cells.push_back(cell);
    cell += group != groups.end() ? group->n_cells(mesh.dim) : 1;
  }
  groups.erase(std::remove_if(groups.begin(), groups.end(),
                              [](const BrickGroup &group) { return group.first_cells.empty(); }),
               groups.end());
  return groups;
}

bool bricks_are_cartesian(const Mesh &mesh, const std::vector<BrickGroup> &groups)
{
  const auto widths = [&](const Index cell) { return mesh.shapes.widths(cell); };
  for (const BrickGroup &group : groups)
    for (const Index first : group.first_cells)
      if (!are_equal_boxes(mesh.dim, widths, first, group.n_cells(mesh.dim),
                           2 * geometric_round_off))
        return false;
  return true;
}

BrickNodes::BrickNodes(const int dim, const int degree, const Index n_components,
                       const BrickGroup &group)
{
  (dim == 3 ? locate_nodes<3> : locate_nodes<2>)(degree, n_components, group, *this);
}
} // namespace lobatto::internal
