#pragma once

// A block of threads takes one `SparseTile`. Thread t has the slots t, t + n_threads, … of its
// values, whatever their rows, so that all loads are coalesced and in flight at once. Shared memory
// holds where each of the tile's rows starts.

#include "backend/cuda/kernels/block.cuh"
#include "backend/elementwise/on_demand/sparse_entries.h"
#include "backend/portable/sparse_view.h"

namespace lobatto::internal
{
template <unsigned int height, unsigned int width>
struct TileSlots
{
  static constexpr unsigned int block_size = height * width;

  explicit TileSlots(const SparseView &pattern)
      : pattern(pattern), tile(pattern.tiles[blockIdx.x]),
        n_rows(tile.n_whole_rows > 0 ? tile.n_whole_rows : 1),
        first_slot(tile.first_value % SparseTile::alignment), base(tile.first_value - first_slot),
        first_block(base / block_size), offset(base % block_size)
  {
  }

  static unsigned int own_slot(const unsigned int item)
  {
    return threadIdx.x + item * SparseTile::n_threads;
  }

  bool is_used(const unsigned int item) const
  {
    return own_slot(item) - first_slot < tile.n_values;
  }

  /// Unused slots read the nearest value of the tile, so that no load hides behind a branch.
  unsigned int slot(const unsigned int item) const
  {
    return min(max(own_slot(item), first_slot), first_slot + tile.n_values - 1);
  }

  /// Counted from `first_block`.
  unsigned int block(const unsigned int item) const { return (offset + slot(item)) / block_size; }

  template <typename Number>
  Number value(const Number *values, const unsigned int item) const
  {
    return __ldcs(values + base + slot(item));
  }

  Index column(const unsigned int item) const
  {
    return __ldcs(pattern.columns + first_block + block(item)) * width +
           (offset + slot(item)) % width;
  }

  /// In blocks from `first_block`, and cut off at the tile's ends.
  void load_row_starts(unsigned short *row_starts) const
  {
    const Size end = first_block + (offset + first_slot + tile.n_values - 1) / block_size + 1;
#pragma unroll 1
    for (unsigned int k = threadIdx.x; k <= n_rows; k += SparseTile::n_threads)
      row_starts[k] = min(max(pattern.starts[tile.first_row + k], first_block), end) - first_block;
  }

  /// The rows of all of a thread's slots, by binary searches that run side by side.
  void find_rows(const unsigned short *row_starts,
                 Index (&rows)[SparseTile::values_per_thread]) const
  {
    for (unsigned int n = n_rows; n > 1; n -= n / 2) {
#pragma unroll
      for (unsigned int item = 0; item < SparseTile::values_per_thread; ++item)
        rows[item] += row_starts[rows[item] + n / 2] <= block(item) ? n / 2 : 0;
    }
#pragma unroll
    for (unsigned int item = 0; item < SparseTile::values_per_thread; ++item)
      rows[item] = pattern.row(tile.first_row + rows[item]) * height +
                   (offset + slot(item)) % block_size / width;
  }

  const SparseView &pattern;
  SparseTile tile;
  unsigned int n_rows, first_slot;
  /// The value in slot 0, its block, and its place in that block.
  Size base, first_block;
  unsigned int offset;
};

template <typename Number, typename Body, unsigned int height, unsigned int width>
__global__ void __launch_bounds__(SparseTile::n_threads)
    sparse_entries_kernel(const EntryLoop<Number, Body> loop)
{
  const EarlyStart start;
  constexpr unsigned int n_items = SparseTile::values_per_thread;
  const TileSlots<height, width> slots(loop.pattern);
  Number values[n_items];
  Index rows[n_items] = {}, columns[n_items] = {};
#pragma unroll
  for (unsigned int item = 0; item < n_items; ++item) {
    values[item] = slots.value(loop.values, item);
    if constexpr (Body::uses_column)
      columns[item] = slots.column(item);
  }
  if constexpr (Body::uses_row) {
    auto *row_starts = dynamic_shared_memory<unsigned short>();
    slots.load_row_starts(row_starts);
    __syncthreads();
    slots.find_rows(row_starts, rows);
  }

#pragma unroll
  for (unsigned int item = 0; item < n_items; ++item)
    if constexpr (Body::has_result)
      values[item] = loop.body(rows[item], columns[item], values[item]);
    else if (slots.is_used(item))
      loop.body(rows[item], columns[item], values[item]);
      // A store between the calls above would keep their loads from overlapping.
#pragma unroll
  for (unsigned int item = 0; item < n_items; ++item)
    if (Body::has_result && slots.is_used(item))
      __stcs(loop.results + slots.base + slots.own_slot(item), values[item]);
}

/// Adds up the tile's terms row by row. As many neighbouring threads share a sum as there are to
/// spare.
template <typename Number, unsigned int height, unsigned int width>
void sum_rows(const TileSlots<height, width> &slots, const unsigned short *row_starts,
              const Number *terms, Number *y)
{
  const unsigned int n_sums = slots.n_rows * height;
  unsigned int lane_bits = 5;
  while (lane_bits > 0 && n_sums << lane_bits > SparseTile::n_threads)
    --lane_bits;
  const unsigned int n_lanes = 1U << lane_bits, lane = threadIdx.x & (n_lanes - 1);

  for (unsigned int first = 0; first < n_sums; first += SparseTile::n_threads >> lane_bits) {
    const unsigned int k = first + (threadIdx.x >> lane_bits), row = k / height;
    Number sum = 0;
    if (k < n_sums)
      for (unsigned int j = row_starts[row] * width + lane; j < row_starts[row + 1] * width;
           j += n_lanes) {
        const unsigned int slot =
            (j / width * height + k % height) * width + j % width - slots.offset;
        if (height * width == 1 || slot < SparseTile::capacity)
          sum += terms[slot];
      }
    for (unsigned int distance = n_lanes / 2; distance > 0; distance /= 2)
      sum += __shfl_xor_sync(~0U, sum, distance);
    if (k < n_sums && lane == 0) {
      Number *target = y + slots.pattern.row(slots.tile.first_row + row) * height + k % height;
      if (slots.tile.n_whole_rows > 0)
        *target = sum;
      else
        atomic_add(target, sum);
    }
  }
}

template <typename Number, unsigned int height, unsigned int width>
__global__ void __launch_bounds__(SparseTile::n_threads)
    sparse_product_kernel(const SparseProduct<Number> product)
{
  const EarlyStart start;
  constexpr unsigned int n_items = SparseTile::values_per_thread;
  auto *terms = dynamic_shared_memory<Number>();
  auto *row_starts = reinterpret_cast<unsigned short *>(terms + SparseTile::capacity);
  const TileSlots<height, width> slots(product.pattern);
  Number values[n_items];
  Index columns[n_items];
#pragma unroll
  for (unsigned int item = 0; item < n_items; ++item) {
    columns[item] = slots.column(item);
    values[item] = slots.value(product.values, item);
  }
  slots.load_row_starts(row_starts);
#pragma unroll
  for (unsigned int item = 0; item < n_items; ++item)
    values[item] *= product.x[columns[item]];
#pragma unroll
  for (unsigned int item = 0; item < n_items; ++item)
    terms[slots.own_slot(item)] = slots.is_used(item) ? values[item] : 0;
  __syncthreads();
  sum_rows(slots, row_starts, terms, product.y);
}
} // namespace lobatto::internal
