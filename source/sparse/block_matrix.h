#pragma once

#include "algebra/linear_map.h"
#include "backend/elementwise/on_demand/block_entries.h"
#include "sparse/graph.h"
#include "sparse/host_rows.h"

namespace lobatto::internal
{
/// A sparse matrix for set-up, on one rank: the host has its graph, and the device its blocks too.
/// Nothing here communicates.
class BlockMatrix
{
public:
  /// Zeros.
  BlockMatrix(Backend &backend, Graph graph, Index height, Index width);

  /// The symmetric `map`, from its products with one vector for each of a few colours. Entry c of
  /// node i is at `positions[i * size + c]` in its vectors.
  static BlockMatrix probe(LinearMap<double> &map, Graph graph, Index size,
                           const std::vector<Index> &positions);

  BlockView view() const;
  Size n_single_rows() const { return Size(graph.n_rows()) * height; }

  BlockMatrix operator*(const BlockMatrix &right) const;

  /// Pᵀ A P, where this is A and `scales` its D^-½. It is regular as `Regularise` says.
  BlockMatrix galerkin_product(const BlockMatrix &prolongation, const double *scales) const;

  /// With blocks of one row, in which the single row `rows[k]` comes k-th unless that is
  /// `no_index`. If `rows` is empty, as it is.
  HostRows<double> download(const std::vector<Index> &rows = {}) const;

  Backend *backend;
  Graph graph;
  Index height, width;
  Buffer<double> values;

private:
  Buffer<int> starts, columns;
};
} // namespace lobatto::internal
