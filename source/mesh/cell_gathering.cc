#include "mesh/cell_gathering.h"

#include <tuple>

namespace lobatto::internal
{
namespace
{
/// Cells of one rank between which no other can lie, so that the host sorts few things.
struct CellRun
{
  std::uint64_t root, start;
  Size first, count;
};

std::vector<CellRun> runs_of(const Tree &tree, const int dim)
{
  constexpr std::uint64_t whole_root = std::uint64_t(1) << 63U;
  std::vector<CellRun> runs;
  std::uint64_t next_root = 0, next_start = 0;
  for (Size cell = 0; cell < tree.size(); ++cell) {
    const std::uint64_t root = tree[cell].root, length = whole_root >> (dim * tree[cell].depth),
                        start = tree[cell].path * length;
    if (runs.empty() || root != next_root || start != next_start)
      runs.push_back({root, start, cell, 0});
    ++runs.back().count;
    next_root = root + (start + length) / whole_root;
    next_start = (start + length) % whole_root;
  }
  return runs;
}
} // namespace

CellGathering::CellGathering(Gathering ranks, const Mesh &spread)
    : Gathering(std::move(ranks)), first_arrivals(starts(spread.n_cells())),
      cells_by_arrival(first_arrivals.back())
{
  const auto incoming = send_to_host(runs_of(spread.tree, spread.dim));
  std::vector<CellRun> runs;
  for (Size rank = 0; rank < incoming.size(); ++rank)
    for (const CellRun &run : incoming[rank])
      runs.emplace_back(run).first += first_arrivals[rank];
  std::sort(runs.begin(), runs.end(), [](const CellRun &a, const CellRun &b) {
    return std::tie(a.root, a.start, a.first) < std::tie(b.root, b.start, b.first);
  });
  Index next = 0;
  for (const CellRun &run : runs) {
    std::iota(&cells_by_arrival[run.first], &cells_by_arrival[run.first] + run.count, next);
    next += run.count;
  }
}

// The records stay in the order in which they arrive.
CellShapes CellGathering::move_shapes(const CellShapes &spread, const Rule &rule) const
{
  CellShapes gathered(spread.dimension(), rule, spread.nodes, 0);
  gathered.kinds = move(spread.kinds);
  gathered.starts = move(spread.starts);
  concatenate(spread.records, gathered.records);
  const std::vector<Size> first_records = starts(spread.records.size());
  for (int rank = 0; rank < communicator().size(); ++rank)
    for (Size k = first_arrivals[rank]; k < first_arrivals[rank + 1]; ++k)
      gathered.starts[cells_by_arrival[k]] += first_records[rank];
  gathered.has_curved_cells = std::find(gathered.kinds.begin(), gathered.kinds.end(),
                                        Geometry::curved) != gathered.kinds.end();
  return gathered;
}

std::shared_ptr<const Mesh> CellGathering::move_mesh(const Mesh &spread,
                                                     std::shared_ptr<Backend> device,
                                                     const Rule &rule) const
{
  Tree tree = move(spread.tree);
  UserCells user;
  user.watch = spread.user.watch;
  return std::make_shared<Mesh>(std::move(device), std::move(tree),
                                move_shapes(spread.shapes, rule), Boundary(), std::move(user));
}
} // namespace lobatto::internal
