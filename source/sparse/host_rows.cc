#include "sparse/host_rows.h"

#include <algorithm>
#include <utility>

namespace lobatto::internal
{
namespace
{
constexpr const char *broken = "The CSR structure is broken: ";

void check_block_shape(const unsigned int height, const unsigned int width)
{
  // Kernels count within a block in 32 bits.
  require(height > 0 && width > 0 && Size(height) * width < no_index / 2, "Blocks of ", height,
          " x ", width, " entries are not possible.");
}

void check_row_starts(const std::vector<GlobalIndex> &starts, const Size n_blocks)
{
  require(!starts.empty(), broken, "row_starts is empty, but needs one entry more than rows.");
  require(starts[0] == 0, broken, "row_starts[0] is ", starts[0], ", not 0.");
  for (Size row = 1; row < starts.size(); ++row)
    require(starts[row - 1] <= starts[row], broken, "row_starts[", row, "] is ", starts[row],
            ", less than the entry before it.");
  require(starts.back() == n_blocks, broken, "row_starts[", starts.size() - 1, "] is ",
          starts.back(), ", but columns has ", n_blocks, " entries.");
}
} // namespace

template <typename Number>
void check_structure(const HostRows<Number> &rows)
{
  const auto &[n_columns, starts, columns, values, height, width] = rows;
  check_block_shape(height, width);
  check_row_starts(starts, columns.size());
  require(values.size() == columns.size() * height * width, broken, "values has ", values.size(),
          " entries, but must have ", columns.size() * height * width, ".");
  require(n_columns < no_index / width && starts.size() < no_index / height,
          "One rank cannot own 2^32 rows or columns, but the matrix has ", starts.size() - 1, " x ",
          n_columns, " blocks.");

  std::vector<Index> last_row(n_columns, no_index);
  for (Index row = 0; row + 1 < starts.size(); ++row)
    for (Size k = starts[row]; k < starts[row + 1]; ++k) {
      if (columns[k] >= n_columns)
        fail(broken, "columns[", k, "] is ", columns[k], ", but n_columns is ", n_columns, ".");
      if (std::exchange(last_row[columns[k]], row) == row)
        fail(broken, "columns[", k, "] repeats column ", columns[k], " in row ", row, ".");
    }
}

template <typename Number>
HostRows<Number> gather_blocks(const HostRows<Number> &rows, const unsigned int height,
                               const unsigned int width)
{
  check_block_shape(height, width);
  require(rows.block_height == 1 && rows.block_width == 1, "The arrays have blocks of ",
          rows.block_height, " x ", rows.block_width, ", not ", height, " x ", width, ".");
  const Size n_rows = rows.row_starts.size() - 1;
  require(n_rows % height == 0, "The block_size ", height, " does not divide the ", n_rows,
          " rows that a rank owns.");
  require(rows.n_columns % width == 0, "The block_width ", width, " does not divide the ",
          rows.n_columns, " columns.");

  HostRows<Number> blocks{rows.n_columns / width, {0}, {}, {}, height, width};
  std::vector<GlobalIndex> columns;
  for (Size top = 0; top < n_rows; top += height) {
    columns.clear();
    for (Size k = rows.row_starts[top]; k < rows.row_starts[top + height]; ++k)
      columns.push_back(rows.columns[k] / width);
    std::sort(columns.begin(), columns.end());
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    blocks.columns.insert(blocks.columns.end(), columns.begin(), columns.end());
    blocks.values.resize(blocks.columns.size() * height * width);
    for (Size i = 0; i < height; ++i)
      for (Size k = rows.row_starts[top + i]; k < rows.row_starts[top + i + 1]; ++k) {
        const auto found =
            std::lower_bound(columns.begin(), columns.end(), rows.columns[k] / width);
        const Size block = blocks.row_starts.back() + (found - columns.begin());
        blocks.values[(block * height + i) * width + rows.columns[k] % width] = rows.values[k];
      }
    blocks.row_starts.push_back(blocks.columns.size());
  }
  return blocks;
}

template void check_structure(const HostRows<float> &);
template void check_structure(const HostRows<double> &);
template HostRows<float> gather_blocks(const HostRows<float> &, unsigned int, unsigned int);
template HostRows<double> gather_blocks(const HostRows<double> &, unsigned int, unsigned int);
} // namespace lobatto::internal
