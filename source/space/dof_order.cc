#include "space/dof_order.h"

#include "backend/portable/brick_layout.h"
#include "base/huge_pages.h"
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

bool is_brick(const Mesh &mesh, const BrickWidths &brick_widths, const Index first,
              const int generations)
{
  if (!starts_uniform_block(mesh.tree, mesh.dim, first, generations))
    return false;
  const auto &widths = brick_widths[first];
  for (Index cell = first; cell < first + (1U << (mesh.dim * generations)); ++cell)
    for (int d = 0; d < mesh.dim; ++d)
      if (!(std::abs(brick_widths[cell][d] - widths[d]) < geometric_round_off * widths[d]))
        return false;
  return true;
}

/// Largest first.
std::vector<BrickGroup> find_bricks(const Mesh &mesh, const int degree,
                                    const BrickWidths &brick_widths, std::vector<bool> &in_brick)
{
  std::vector<BrickGroup> groups;
  for (int generations = 4; mesh.dim > 1 && generations > 0; --generations) {
    const int intervals = degree << generations;
    if (intervals > max_brick_intervals || intervals < min_brick_intervals)
      continue;
    BrickGroup group{generations, {}, 0, {}};
    for (Index cell = 0; cell < mesh.n_cells(); ++cell)
      if (!in_brick[cell] && is_brick(mesh, brick_widths, cell, generations)) {
        group.first_cells.push_back(cell);
        std::fill_n(in_brick.begin() + cell, group.n_cells(mesh.dim), true);
      }
    if (!group.first_cells.empty())
      groups.push_back(std::move(group));
  }
  return groups;
}

/// Where the nodes of a brick are in `cell_dofs`, relative to its first list.
struct BrickNodes
{
  std::vector<Size> inner, shell;
};

template <int dim>
BrickNodes locate_nodes(const Numbering &numbering, const int degree, const BrickGroup &group)
{
  const BrickLayout<dim> layout{degree * group.cells_per_side() + 1};
  BrickNodes nodes{std::vector<Size>(layout.n_inner()), std::vector<Size>(layout.n_shell())};
  for (Index cell = 0; cell < group.n_cells(dim); ++cell)
    for (int node = 0; node < static_cast<int>(numbering.n_nodes); ++node) {
      GridPoint point = grid_point(node, degree + 1);
      for (int bit = 0; bit < dim * group.generations; ++bit)
        point[bit % dim] += static_cast<int>((cell >> bit & 1U) * degree << (bit / dim));
      const int a = point[0], b = dim == 3 ? point[1] : 0, layer = point[dim - 1];
      (layout.on_shell(a, b, layer) ? nodes.shell[layout.shell_position(a, b, layer)]
                                    : nodes.inner[layout.inner_position(a, b, layer)]) =
          cell * numbering.n_cell_dofs() + node;
    }
  return nodes;
}
} // namespace

DofOrder::DofOrder(const Mesh &mesh, const int degree, const Numbering &numbering,
                   const BrickWidths &brick_widths)
    : positions(large_vector<Index>(numbering.dofs.size())), in_brick(mesh.n_cells())
{
  positions.assign(numbering.dofs.n_owned(), no_index);
  bricks = find_bricks(mesh, degree, brick_widths, in_brick);

  Index next = 0;
  const auto place = [&](const Index dof) {
    if (dof < positions.size() && positions[dof] == no_index)
      positions[dof] = next++;
  };
  const auto visit_nodes = [&](const Index cell, const std::vector<Size> &nodes,
                               const auto &visit) {
    for (Index c = 0; c < numbering.n_components; ++c) {
      const Index *list = numbering.list(cell, c);
      for (const Size node : nodes)
        visit(list[node]);
    }
  };
  const auto place_in_single_cells = [&](const bool inner) {
    std::vector<Size> nodes;
    for (int node = 0; node < static_cast<int>(numbering.n_nodes); ++node)
      if (const int n = degree + 1; is_inner(grid_point(node, n), mesh.dim, n) == inner)
        nodes.push_back(node);
    for (Index cell = 0; cell < mesh.n_cells(); ++cell)
      if (!in_brick[cell])
        visit_nodes(cell, nodes, place);
  };

  place_in_single_cells(true);
  end_of_cell_interiors = next;
  for (BrickGroup &group : bricks) {
    const BrickNodes nodes =
        (mesh.dim == 3 ? locate_nodes<3> : locate_nodes<2>)(numbering, degree, group);
    group.first_inner = next;
    group.shell_dofs =
        large_vector<Index>(group.first_cells.size() * numbering.n_components * nodes.shell.size());
    for (const Index cell : group.first_cells) {
      visit_nodes(cell, nodes.inner, place);
      visit_nodes(cell, nodes.shell, [&](const Index dof) { group.shell_dofs.push_back(dof); });
    }
  }
  end_of_brick_interiors = next;

  for (const BrickGroup &group : bricks)
    std::for_each(group.shell_dofs.begin(), group.shell_dofs.end(), place);
  place_in_single_cells(false);
  for (Index dof = 0; next < positions.size(); ++dof)
    place(dof);
}
} // namespace lobatto::internal
