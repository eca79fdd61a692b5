#pragma once

#include "space/function_space.h"

#include <algorithm>
#include <vector>

namespace lobatto::internal
{
/// Moves a coarse level onto fewer ranks: each run of `stride` ranks hands its cells and DoFs to
/// its first. Calls are collective.
class Gathering
{
public:
  Gathering(const FunctionSpace &spread, int stride);

  int host_of(const int rank) const { return rank - rank % stride; }

  /// The same cells, DoFs and constraints, on the hosts.
  std::shared_ptr<const FunctionSpace> gather(const FunctionSpace &spread) const;

  /// Returns what each rank has sent here.
  template <typename T>
  std::vector<std::vector<T>> send_to_host(std::vector<T> items) const
  {
    std::vector<std::vector<T>> outgoing(ranks.size());
    outgoing[host_of(ranks.rank())] = std::move(items);
    return ranks.exchange(outgoing);
  }

  /// `items` has `width` entries for each cell, and the result for each gathered cell.
  template <typename T>
  std::vector<T> move_with_cells(std::vector<T> items, const Size width = 1) const
  {
    const auto incoming = send_to_host(std::move(items));
    std::vector<T> gathered(n_cells * width);
    for (int rank = 0; rank < ranks.size(); ++rank)
      for (Size cell = 0; cell < new_cells[rank].size(); ++cell)
        std::copy_n(&incoming[rank][cell * width], width, &gathered[new_cell(rank, cell) * width]);
    return gathered;
  }

  /// On a host, the number that a cell of `rank` has now.
  Index new_cell(const int rank, const Size cell) const { return new_cells[rank][cell]; }

private:
  Numbering move_dofs(const Numbering &spread) const;
  CellShapes move_shapes(const CellShapes &spread, const Rule &rule) const;

  Communicator ranks;
  int stride;
  Size n_cells = 0;
  std::vector<std::vector<Index>> new_cells;
};
} // namespace lobatto::internal
