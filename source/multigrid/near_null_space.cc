#include "multigrid/near_null_space.h"

#include <array>

namespace lobatto::internal
{
namespace
{
struct Row
{
  Index dof, component;
  std::array<double, 3> x;
};

/// Their coordinates are zero unless they are `located`.
std::vector<Row> rows_by_node(const FunctionSpace &space, const bool located, bool &nodes_are_whole)
{
  const Numbering &numbering = space.numbering;
  const std::vector<double> nodes = tensor_points(space.dim(), space.basis.nodes);
  const OnHost lists(space.backend(), numbering.cell_dofs);
  std::vector<bool> seen(space.n_owned());
  std::vector<Row> rows;
  rows.reserve(seen.size());
  for (Index cell = 0; cell < space.mesh->n_cells(); ++cell)
    for (Size node = 0; node < numbering.n_nodes; ++node) {
      for (Index c = 0; c < numbering.n_components; ++c)
        if (const Index dof =
                lists[(Size(cell) * numbering.n_components + c) * numbering.n_nodes + node];
            dof < seen.size() && !seen[dof]) {
          seen[dof] = true;
          rows.push_back({dof, c, {}});
          if (located)
            space.mesh->shapes.map(cell).position(&nodes[node * space.dim()], rows.back().x.data());
        }
      nodes_are_whole = nodes_are_whole && rows.size() % numbering.n_components == 0;
    }
  // What is left hangs on another rank's cells, or is a periodic master.
  for (Index dof = 0; dof < seen.size(); ++dof)
    if (!seen[dof])
      rows.push_back({dof, Index(rows.size() % numbering.n_components),
                      rows.empty() ? std::array<double, 3>() : rows[0].x});
  nodes_are_whole = nodes_are_whole && rows.size() % numbering.n_components == 0;
  return rows;
}
} // namespace

NearNullSpace::NearNullSpace(const FunctionSpace &space, const bool rotations)
{
  const Numbering &numbering = space.numbering;
  bool nodes_are_whole = true;
  const std::vector<Row> rows = rows_by_node(space, rotations, nodes_are_whole);
  block_size = space.communicator().any(!nodes_are_whole) ? 1 : int(numbering.n_components);

  const OnHost positions(space.backend(), space.restriction.positions());
  std::array<double, 3> centre{};
  for (const Row &row : rows) {
    row_positions.push_back(positions[row.dof]);
    for (int d = 0; d < space.dim(); ++d)
      centre[d] += row.x[d] / static_cast<double>(space.layout()->size);
  }
  space.communicator().sum(centre.data(), centre.size());

  for (Index c = 0; c < numbering.n_components; ++c)
    for (const Row &row : rows)
      modes.push_back(row.component == c ? 1 : 0);
  n_modes = int(numbering.n_components);
  for (Index d = 0; rotations && d < Index(space.dim()); ++d)
    for (Index e = 0; e < d; ++e, ++n_modes)
      for (const Row &row : rows)
        modes.push_back(row.component == d   ? row.x[e] - centre[e]
                        : row.component == e ? centre[d] - row.x[d]
                                             : 0);
}
} // namespace lobatto::internal
