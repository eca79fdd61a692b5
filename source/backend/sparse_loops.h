#pragma once

// Loops over a sparse matrix, on either back end. The CPU goes row by row and needs no tiles.

#include "backend/cuda/gpu.h"
#include "backend/portable/sparse_view.h"

#include <type_traits>

namespace lobatto::internal
{
/// Cuts the stored rows, whose `starts` count blocks of `block_size` values, into tiles.
std::vector<SparseTile> cut_into_tiles(const std::vector<Size> &starts, Size block_size);

/// Launches `function<types…, height, width>` of sparse.cuh on the first `n_tiles` tiles.
void launch_on_tiles(Gpu &gpu, const char *function, std::vector<std::string> types,
                     const SparseView &pattern, Size n_tiles, Size bytes_per_slot,
                     const void *argument);

/// Calls `work(height, width)`, with constants for the usual shapes so that its loops unroll.
template <typename Work>
void with_block_shape(const SparseView &pattern, const Work &work)
{
  const unsigned int square = pattern.height == pattern.width ? pattern.height : 0;
  if (square == 1)
    work(std::integral_constant<Index, 1>(), std::integral_constant<Index, 1>());
  else if (square == 2)
    work(std::integral_constant<Index, 2>(), std::integral_constant<Index, 2>());
  else if (square == 3)
    work(std::integral_constant<Index, 3>(), std::integral_constant<Index, 3>());
  else
    work(pattern.height, pattern.width);
}

template <typename Number, typename Body>
void for_each_entry(Backend &backend, const Size n_tiles, const EntryLoop<Number, Body> &loop)
{
  if (Gpu *gpu = backend.gpu()) {
    static const std::vector types = {type_name(typeid(Number)), type_name(typeid(Body))};
    return launch_on_tiles(*gpu, "sparse_entries_kernel", types, loop.pattern, n_tiles, 0, &loop);
  }
  // The copy of `loop` has members that no store can alias.
  with_block_shape(loop.pattern, [loop](const auto height, const auto width) {
    const auto &[pattern, values, results, body] = loop;
    for (Index stored = 0; stored < pattern.n_stored_rows; ++stored) {
      const Index row = pattern.row(stored) * height;
      for (Size block = pattern.starts[stored]; block < pattern.starts[stored + 1]; ++block)
        for (Index k = 0; k < height * width; ++k) {
          const Size i = block * height * width + k;
          const Index column = pattern.columns[block] * width + k % width;
          if constexpr (Body::has_result)
            results[i] = body(row + k / width, column, values[i]);
          else
            body(row + k / width, column, values[i]);
        }
    }
  });
}

/// On a GPU, for the first `n_tiles` tiles. On the CPU, for all rows.
template <typename Number>
void multiply_sparse(Backend &backend, Size n_tiles, const SparseProduct<Number> &product);
} // namespace lobatto::internal
