#include "space/bricks.h"

#include "backend/element_kernels.h"
#include "backend/portable/brick_layout.h"
#include "mesh/grid_index.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// A larger brick no longer fits a GPU's registers and shared memory.
constexpr int max_brick_intervals = 16;

/// What the kernels take of one size.
struct BrickRule
{
  BrickRule(const Mesh &mesh, const int degree, const Index n_components, const int generations)
  {
    const bool on_gpu = mesh.backend().gpu() != nullptr;
    // A smaller brick gains too little to pay for its launch.
    const int intervals = degree << generations, min_intervals = on_gpu ? 4 : 6;
    if (intervals < min_intervals || intervals > max_brick_intervals)
      return;
    // Several components are mostly coupled, and then take the general kernel.
    const bool is_scalar = n_components == 1;
    takes_any_shape = on_gpu && intervals <= max_block_intervals && (is_scalar || generations <= 2);
    takes_boxes = takes_any_shape || is_scalar || !on_gpu || generations == 1;
    takes_hanging_boxes = on_gpu && is_scalar && generations == 1;
  }

  bool takes(const BrickRole *first, const Index count) const
  {
    const bool are_boxes = std::all_of(first, first + count, [](BrickRole r) { return r.is_box; });
    if (std::any_of(first, first + count, [](BrickRole r) { return r.hangs; }))
      return are_boxes && takes_hanging_boxes;
    const auto may_be_curved = [](const BrickRole role) { return role.may_be_curved; };
    return are_boxes || (takes_any_shape && std::none_of(first, first + count, may_be_curved));
  }

  bool takes_boxes = false, takes_any_shape = false, takes_hanging_boxes = false;
};

template <int dim>
void locate_nodes(const int degree, const Index n_components, const BrickGroup &group,
                  BrickNodes &nodes)
{
  const BrickLayout<dim> layout{degree * group.cells_per_side() + 1};
  const int n_nodes = power(degree + 1, dim);
  nodes.inner.resize(Size(n_components) * layout.n_inner());
  nodes.shell.resize(Size(n_components) * layout.n_shell());
  nodes.all.resize(nodes.inner.size() + nodes.shell.size());
  for (Index cell = 0; cell < group.n_cells(dim); ++cell) {
    GridPoint corner{};
    for (int d = 0; d < dim; ++d)
      corner[d] = degree * position_in_brick(dim, d, static_cast<int>(cell));
    for (int node = 0; node < n_nodes; ++node) {
      const GridPoint point = grid_point(node, degree + 1);
      const int a = corner[0] + point[0], b = dim == 3 ? corner[1] + point[1] : 0;
      const int layer = corner[dim - 1] + point[dim - 1];
      for (Index c = 0; c < n_components; ++c)
        (layout.on_shell(a, b, layer)
             ? nodes.shell[c * layout.n_shell() + layout.shell_position(a, b, layer)]
             : nodes.inner[c * layout.n_inner() + layout.inner_position(a, b, layer)]) =
            nodes.all[(c * layout.n + layer) * layout.layer_size() + a + layout.n * b] =
                (cell * n_components + c) * n_nodes + node;
    }
  }
}
} // namespace

std::vector<BrickGroup> find_bricks(const Mesh &mesh, const int degree, const Index n_components,
                                    const BrickRoles &roles, const Index min_count)
{
  std::vector<BrickRule> rules;
  std::vector<BrickGroup> groups;
  for (int generations = 1; mesh.dim > 1 && generations <= 4; ++generations)
    if (const BrickRule rule(mesh, degree, n_components, generations);
        rule.takes_boxes && (rules.empty() || mesh.backend().gpu() == nullptr ||
                             mesh.n_cells() >> (mesh.dim * generations) >= min_count)) {
      rules.push_back(rule);
      groups.push_back({generations, {}});
    }
  // Blocks nest, so the first that starts at a cell is the largest that holds it.
  const auto take_brick = [&](const Index cell) {
    for (Size g = groups.size(); g-- > 0;)
      if (const Index count = groups[g].n_cells(mesh.dim);
          starts_uniform_block(mesh.tree, mesh.dim, cell, groups[g].generations) &&
          rules[g].takes(&roles[cell], count)) {
        groups[g].first_cells.push_back(cell);
        return count;
      }
    return 1U;
  };
  for (Index cell = 0; !groups.empty() && cell < mesh.n_cells();)
    cell += take_brick(cell);
  groups.erase(std::remove_if(groups.begin(), groups.end(),
                              [](const BrickGroup &group) { return group.first_cells.empty(); }),
               groups.end());
  return groups;
}

BrickNodes::BrickNodes(const int dim, const int degree, const Index n_components,
                       const BrickGroup &group)
{
  (dim == 3 ? locate_nodes<3> : locate_nodes<2>)(degree, n_components, group, *this);
}
} // namespace lobatto::internal
