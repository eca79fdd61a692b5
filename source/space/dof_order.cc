#include "space/dof_order.h"

#include "backend/elementwise/numbering_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "mesh/grid_index.h"

#include <numeric>

namespace lobatto::internal
{
namespace
{
class FirstTouches
{
public:
  FirstTouches(const Numbering &numbering, Buffer<Index> &positions)
      : numbering(numbering), backend(*numbering.backend), positions(positions)
  {
    positions = Buffer<Index>(backend, numbering.dofs.size());
    for_each(backend, positions.size(), Fill<Index>{positions.data(), no_index});
  }

  /// Places the DoFs at `offsets` from the list of each of `cells`.
  void place(const std::vector<Index> &cells, const std::vector<Index> &offsets)
  {
    if (cells.empty() || offsets.empty())
      return;
    using Pass = NumberFirstTouches::Pass;
    const OnDevice<const Index> device_cells(backend, cells), device_offsets(backend, offsets);
    ListView rows = numbering.lists(device_cells.data());
    rows.width = static_cast<Index>(offsets.size());
    rows.offsets = device_offsets.data();
    const Index n_pieces = (rows.width - 1) / NumberFirstTouches::piece_size + 1;

    // The last entry is for the lowest position that is met again.
    HostArray<Index> counts(cells.size() * n_pieces + 1, no_index);
    const Size n_items = counts.size() - 1;
    const auto run = [&](const Pass pass, Index *device_counts) {
      for_each(backend, n_items,
               NumberFirstTouches{pass, rows, n_pieces, positions.data(), numbering.dofs.n_owned(),
                                  device_counts, device_counts + n_items});
    };
    const OnDevice claims(backend, counts);
    run(Pass::claim, claims.data());
    run(Pass::count, claims.data());
    claims.download();
    lowest_repeated = std::min(lowest_repeated, counts.back());
    for (Size item = 0; item < n_items; ++item)
      next += std::exchange(counts[item], next);
    run(Pass::number, OnDevice(backend, counts).data());
  }

  /// The same for DoFs that only one node should name.
  void place_interiors(const std::vector<Index> &cells, const std::vector<Index> &offsets)
  {
    const Index first = next;
    place(cells, offsets);
    if (next - first != cells.size() * offsets.size())
      lowest_repeated = std::min(lowest_repeated, first);
  }

  /// DoFs that no cell here names, such as periodic masters.
  void place_the_rest()
  {
    if (next == numbering.dofs.n_owned())
      return;
    std::vector<Index> host = positions.download();
    for (Index dof = 0; dof < numbering.dofs.n_owned(); ++dof)
      if (host[dof] == no_index)
        host[dof] = next++;
    backend.upload(positions.data(), host.data(), sizeof(Index) * host.size());
  }

  Index next = 0, lowest_repeated = no_index;

private:
  const Numbering &numbering;
  Backend &backend;
  Buffer<Index> &positions;
};

std::vector<Index> cells_outside(const Mesh &mesh, const std::vector<BrickGroup> &groups)
{
  std::vector<unsigned char> in_brick(mesh.n_cells());
  for (const BrickGroup &group : groups)
    for (const Index first : group.first_cells)
      std::fill_n(&in_brick[first], group.n_cells(mesh.dim), 1);
  std::vector<Index> cells;
  for (Index cell = 0; cell < mesh.n_cells(); ++cell)
    if (in_brick[cell] == 0)
      cells.push_back(cell);
  return cells;
}
} // namespace

DofOrder::DofOrder(const Mesh &mesh, const int degree, const Numbering &numbering,
                   std::vector<BrickGroup> groups, Buffer<Index> &positions)
    : single_cells(cells_outside(mesh, groups)), bricks(std::move(groups))
{
  std::vector<Index> inner_nodes, outer_nodes;
  for (Index i = 0; i < numbering.n_cell_dofs(); ++i) {
    const GridPoint point = grid_point(static_cast<int>(i % numbering.n_nodes), degree + 1);
    const bool is_exclusive = !numbering.is_mixed() && is_inner(point, mesh.dim, degree + 1);
    (is_exclusive ? inner_nodes : outer_nodes).push_back(i);
  }

  FirstTouches touches(numbering, positions);
  touches.place_interiors(single_cells, inner_nodes);
  for (BrickGroup &group : bricks) {
    group.first_inner = touches.next;
    brick_nodes.emplace_back(mesh.dim, degree, numbering.n_components, group);
    touches.place_interiors(group.first_cells, brick_nodes.back().inner);
  }
  end_of_brick_interiors = touches.next;
  for (Size g = 0; g < bricks.size(); ++g)
    touches.place(bricks[g].first_cells, brick_nodes[g].shell);
  touches.place(single_cells, outer_nodes);
  touches.place_the_rest();
  lowest_repeated = touches.lowest_repeated;
}
} // namespace lobatto::internal
