#include "sparse/graph.h"

#include "base/fail.h"

#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>

namespace lobatto::internal
{
namespace
{
int checked_count(const Size count)
{
  require(count <= Size(std::numeric_limits<int>::max()),
          "A coarse level's matrix has more than 2^31 entries on one rank. Use more ranks.");
  return static_cast<int>(count);
}

Graph multiply_graphs(const Graph &left, const Graph &right, const bool starts_with_diagonal)
{
  Size most = left.n_rows();
  for (const int middle : left.columns)
    most += right.starts[middle + 1] - right.starts[middle];
  Graph result{right.n_columns};
  // Room that stays untouched costs nothing.
  result.columns.resize(most + 1);
  result.starts.reserve(left.starts.size());
  std::vector<Index> last_rows(right.n_columns, no_index);
  int *next = result.columns.data();
  for (Index row = 0; row < left.n_rows(); ++row) {
    if (starts_with_diagonal)
      *next++ = static_cast<int>(last_rows[row] = row);
    for (int k = left.starts[row]; k < left.starts[row + 1]; ++k) {
      const int *column = right.columns.data() + right.starts[left.columns[k]];
      for (const int *end = right.columns.data() + right.starts[left.columns[k] + 1]; column < end;
           ++column) {
        *next = *column;
        next += std::exchange(last_rows[*column], row) != row ? 1 : 0;
      }
    }
    result.starts.push_back(checked_count(next - result.columns.data()));
  }
  result.columns.resize(result.starts.back());
  return result;
}
} // namespace

void Graph::end_row()
{
  starts.push_back(checked_count(columns.size()));
}

Graph Graph::transposed(HostArray<int> *origins) const
{
  Graph result{n_rows(), HostArray<int>(Size(n_columns) + 2, 0), HostArray<int>(columns.size())};
  for (const int column : columns)
    ++result.starts[column + 2];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  if (origins != nullptr)
    origins->resize(columns.size());
  for (Index row = 0; row < n_rows(); ++row)
    for (int k = starts[row]; k < starts[row + 1]; ++k) {
      const int place = result.starts[columns[k] + 1]++;
      result.columns[place] = static_cast<int>(row);
      if (origins != nullptr)
        (*origins)[place] = k;
    }
  result.starts.pop_back();
  return result;
}

Graph Graph::operator*(const Graph &right) const
{
  return multiply_graphs(*this, right, false);
}

// Greedy colouring, 64 colours at a time. Each column knows the colours of the rows that have it.
Graph Graph::independent_sets() const
{
  Graph colours{0, HostArray<int>(starts.size()), HostArray<int>(n_rows())};
  std::iota(colours.starts.begin(), colours.starts.end(), 0);
  std::vector<Index> waiting(n_rows());
  std::iota(waiting.begin(), waiting.end(), 0);
  for (int first = 0; !waiting.empty(); first += 64) {
    std::vector<std::uint64_t> seen(n_columns);
    for (const Index row : std::exchange(waiting, {})) {
      std::uint64_t taken = 0;
      for (int k = starts[row]; k < starts[row + 1]; ++k)
        taken |= seen[columns[k]];
      if (~taken == 0) {
        waiting.push_back(row);
        continue;
      }
      const int colour = __builtin_ctzll(~taken);
      for (int k = starts[row]; k < starts[row + 1]; ++k)
        seen[columns[k]] |= std::uint64_t(1) << Index(colour);
      colours.columns[row] = first + colour;
      colours.n_columns = std::max<Index>(colours.n_columns, first + colour + 1);
    }
  }
  return colours.transposed();
}

Graph graph_of_sum(const Graph &blocks)
{
  return multiply_graphs(blocks.transposed(), blocks, true);
}
} // namespace lobatto::internal
