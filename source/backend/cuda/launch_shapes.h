#pragma once

#include "backend/element_kernels.h"
#include "backend/portable/block_shape.h"

#include <cstddef>

namespace lobatto::internal
{
struct Tuning
{
  BlockShape block;
  /// Blocks that should fit on a multiprocessor, which caps the registers of a thread.
  int min_blocks;
};

Tuning tune_element_kernel(const ElementSpec &spec, int side, std::size_t number_size);
Tuning tune_penalty_kernel(int dim, int side, std::size_t number_size);
Tuning tune_kronecker_kernel(const KroneckerSpec &spec, int side, std::size_t number_size);
BlockShape tune_transfer_kernel(int dim, int side);

/// For `BrickTiles` with `n_nodes` and `side` threads along an axis. Unless `number_size` is 0,
/// rows are padded so that the sweep along y meets in no bank.
int brick_row_length(int dim, int n_nodes, int side, std::size_t number_size);
} // namespace lobatto::internal
