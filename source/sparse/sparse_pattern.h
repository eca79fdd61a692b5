#pragma once

#include "algebra/ghost_exchange.h"
#include "algebra/vector_layout.h"
#include "backend/portable/sparse_view.h"
#include "sparse/host_rows.h"

namespace lobatto::internal
{
/// Where a distributed matrix in block CSR has entries: see `SparseView`. Matrices share it.
struct SparsePattern
{
  /// Collective. The layouts have no positions of their own.
  template <typename Number>
  SparsePattern(Layout range, Layout domain, const HostRows<Number> &host);

  SparseView view() const;
  Backend &backend() const { return range->backend(); }
  const Communicator &communicator() const { return range->communicator; }
  Size n_local_values() const { return columns.size() * height * width; }

  /// This rank's rows, without their values.
  template <typename Number>
  HostRows<Number> download() const;

  /// The same object if the rows and the columns are partitioned alike.
  Layout range, domain;
  unsigned int height, width;
  Size n_global_values = 0;
  /// Equal on all ranks, and equal for equal patterns.
  std::uint64_t fingerprint = 0;

  Buffer<Size> starts;
  Buffer<Index> rows, columns;

  /// Those that need no column of another rank come first.
  Buffer<SparseTile> tiles;
  Size n_inner_tiles = 0;
  bool has_empty_or_split_rows = false;

  /// The columns of other ranks, as blocks, in the order of `ghosts`.
  std::vector<GlobalIndex> ghost_columns;
  GhostPlan ghosts;

private:
  std::vector<Index> localize(const std::vector<GlobalIndex> &global_columns);
  void upload(const std::vector<GlobalIndex> &row_starts, const std::vector<Index> &local_columns);
};
} // namespace lobatto::internal
