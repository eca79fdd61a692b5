#pragma once

// `n_lanes` neighbouring threads share an eigenvalue. In each round they count at `n_lanes` shifts,
// which cut its interval into `n_lanes + 1` parts. All intervals shrink alike, so the threads of a
// block stay in step and read the matrix together, tile by tile, through shared memory.

#include "backend/cuda/kernels/block.cuh"
#include "backend/portable/sturm_sequence.h"

namespace lobatto::internal
{
template <unsigned int n_lanes, unsigned int tile_size>
__global__ void bisection_kernel(const BisectionTask task)
{
  const EarlyStart early_start;
  SturmRow *tile = dynamic_shared_memory<SturmRow>();
  const Size eigenvalue = (Size(blockIdx.x) * blockDim.x + threadIdx.x) / n_lanes;
  const unsigned int lane = threadIdx.x % n_lanes;
  const unsigned int group_mask = (~0U >> (32 - n_lanes)) << (threadIdx.x % 32 - lane);

  double lower = task.lower, width = task.width;
  for (bool is_first_round = true; width > task.tolerance; is_first_round = false) {
    width /= n_lanes + 1;
    SturmSequence<double, unsigned long long> sequence;
    sequence.shift = lower + (lane + 1) * width;
    for (Size start = 0; start < task.n_rows; start += tile_size) {
      const auto n_rows = static_cast<unsigned int>(min(Size(tile_size), task.n_rows - start));
      if (is_first_round || task.n_rows > tile_size) {
        __syncthreads();
        for (unsigned int i = threadIdx.x; i < n_rows; i += blockDim.x)
          tile[i] = task.rows[start + i];
        __syncthreads();
      }
#pragma unroll 4
      for (unsigned int i = 0; i < n_rows; i += sturm_steps_per_rescaling) {
#pragma unroll
        for (int step = 0; step < sturm_steps_per_rescaling; ++step)
          sequence.advance(tile[i + step]);
        sequence.rescale();
      }
    }
    const bool is_above_shift = sequence.n_below <= task.first_index + eigenvalue;
    lower += __popc(__ballot_sync(~0U, is_above_shift) & group_mask) * width;
  }
  if (lane == 0 && eigenvalue < task.n_eigenvalues)
    task.eigenvalues[eigenvalue] = lower + width / 2;
}
} // namespace lobatto::internal
