#pragma once

#include "sparse/graph.h"

namespace lobatto::internal
{
/// Sums square blocks into compressed rows on the host. It is several times faster than a general
/// sparse matrix, since it is told of all blocks beforehand.
class RowAssembler
{
public:
  /// The distinct rows of a block, which are its columns too.
  using Rows = std::vector<Index>;

  /// As in `graph_of_sum`.
  explicit RowAssembler(const Graph &blocks)
      : graph(graph_of_sum(blocks)), values(graph.columns.size(), 0), dense_row(size())
  {
  }

  /// `entries` go row by row.
  void add(const Rows &rows, const double *entries)
  {
    for (const Index row : rows) {
      for (const Index column : rows)
        dense_row[column] = *entries++;
      for (int k = graph.starts[row]; k < graph.starts[row + 1]; ++k)
        values[k] += dense_row[graph.columns[k]];
    }
    for (const Index column : rows)
      dense_row[column] = 0;
  }

  Index size() const { return graph.n_rows(); }
  double &diagonal(const Index row) { return values[graph.starts[row]]; }

  Graph graph;
  HostArray<double> values;

private:
  /// Zero between uses.
  std::vector<double> dense_row;
};
} // namespace lobatto::internal
