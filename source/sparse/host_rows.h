#pragma once

#include <lobatto/csr_arrays.h>

#include "algebra/owned_names.h"
#include "base/fail.h"

#include <limits>

namespace lobatto::internal
{
/// The rows that a rank owns or stores, with global columns.
template <typename Number>
using HostRows = CsrArrays<Number, GlobalIndex>;

/// Of single entries.
template <typename Number>
Index n_rows_of(const HostRows<Number> &rows)
{
  return static_cast<Index>((rows.row_starts.size() - 1) * rows.block_height);
}

/// Throws unless the arrays are a matrix. Names the first entry that is wrong.
template <typename Number>
void check_structure(const HostRows<Number> &rows);

/// Gathers single entries into blocks, and fills those with zeros.
template <typename Number>
HostRows<Number> gather_blocks(const HostRows<Number> &rows, unsigned int height,
                               unsigned int width);

/// Calls `visit(local row, global column, value)` for each single entry, row by row.
template <typename Number, typename Visit>
void visit_entries(const HostRows<Number> &rows, const Visit &visit)
{
  const Size height = rows.block_height, width = rows.block_width;
  for (Size row = 0; row < (rows.row_starts.size() - 1) * height; ++row)
    for (Size k = rows.row_starts[row / height]; k < rows.row_starts[row / height + 1]; ++k)
      for (Size j = 0; j < width; ++j)
        visit(row, rows.columns[k] * width + j,
              rows.values[(k * height + row % height) * width + j]);
}

/// The same arrays with another type of index. Throws for an index that it cannot hold.
template <typename To, typename Number, typename From>
CsrArrays<Number, To> convert_indices(const CsrArrays<Number, From> &arrays)
{
  const auto convert = [](const std::vector<From> &indices, const char *name) {
    for (Size k = 0; k < indices.size(); ++k) {
      if constexpr (std::is_signed_v<From>)
        require(indices[k] >= 0, "The CSR structure is broken: ", name, "[", k, "] is ", indices[k],
                ".");
      require(Size(indices[k]) <= Size(std::numeric_limits<To>::max()), name, "[", k, "] is ",
              indices[k], ", which needs 64-bit indices.");
    }
    return std::vector<To>(indices.begin(), indices.end());
  };
  return {arrays.n_columns,
          convert(arrays.row_starts, "row_starts"),
          convert(arrays.columns, "columns"),
          arrays.values,
          arrays.block_height,
          arrays.block_width};
}
} // namespace lobatto::internal
