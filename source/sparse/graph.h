#pragma once

#include "backend/portable/basics.h"
#include "base/host_array.h"

#include <vector>

namespace lobatto::internal
{
/// Where a matrix has entries: compressed rows on the host, in the integers that Trilinos takes.
struct Graph
{
  Index n_rows() const { return static_cast<Index>(starts.size() - 1); }

  /// Closes the row of the columns that were added since the last one.
  void end_row();

  /// `origins`, unless it is null, gets the place here of each entry there.
  Graph transposed(HostArray<int> *origins = nullptr) const;

  /// That of the product. A row's columns come in the order in which they are reached.
  Graph operator*(const Graph &right) const;

  /// For a symmetric graph: sets of rows of which no two have a column in common.
  Graph independent_sets() const;

  Index n_columns = 0;
  HostArray<int> starts = {0}, columns = {};
};

/// The graph of a sum of square blocks, each of which is a row of `blocks`. Every row starts with
/// its diagonal.
Graph graph_of_sum(const Graph &blocks);
} // namespace lobatto::internal
