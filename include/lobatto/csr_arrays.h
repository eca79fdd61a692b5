#pragma once

#include <cstddef>
#include <vector>

namespace lobatto
{
/// A matrix in CSR or block CSR on the host. `Integer` has 32 or 64 bits, with or without a sign.
///
/// All indices start at 0 and count blocks, which in plain CSR are single entries.
template <typename Number, typename Integer = unsigned int>
struct CsrArrays
{
  std::size_t n_columns = 0;

  /// Row i has the blocks from `row_starts[i]` to before `row_starts[i + 1]`.
  std::vector<Integer> row_starts = {0};

  /// Each block's column. Within a row they may come in any order, but not twice.
  std::vector<Integer> columns = {};

  /// Block by block, and row by row within a block.
  std::vector<Number> values = {};

  unsigned int block_height = 1;
  unsigned int block_width = 1;
};
} // namespace lobatto
