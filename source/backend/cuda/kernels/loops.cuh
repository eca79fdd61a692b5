#pragma once

#include "backend/cuda/kernels/block.cuh"
#include "backend/portable/reduction.h"

namespace lobatto::internal
{
/// A block takes consecutive entries.
template <typename Body>
__global__ void for_each_kernel(const Loop<Body> loop)
{
  const EarlyStart start;
  const Size first = Size(blockIdx.x) * blockDim.x * loop.entries_per_thread + threadIdx.x;
  LOBATTO_ROLLED
  for (Size i = first, k = 0; k < loop.entries_per_thread && i < loop.n; ++k, i += blockDim.x)
    loop.body(i);
}

template <typename Body>
__global__ void for_rows_kernel(const Loop<Body> loop)
{
  const EarlyStart start;
  const Size row = (Size(blockIdx.x) * blockDim.x + threadIdx.x) / threads_per_row;
  if (row < loop.n)
    loop.body(row, Columns{threadIdx.x % threads_per_row, threads_per_row});
}

/// Threads stride over the entries. Each block, whose size is a power of two, writes its own
/// results, so that their order of summation is fixed.
template <typename Body>
__global__ void reduce_kernel(const Loop<Body> loop)
{
  const EarlyStart start;
  double results[Body::n_results] = {};
  const Size stride = Size(gridDim.x) * blockDim.x;
  for (Size i = Size(blockIdx.x) * blockDim.x + threadIdx.x; i < loop.n; i += stride) {
    double terms[Body::n_results];
    loop.body(i, terms);
    for (int k = 0; k < Body::n_results; ++k)
      results[k] = Body::combine(results[k], terms[k]);
  }

  double *tree = dynamic_shared_memory<double>();
  for (int k = 0; k < Body::n_results; ++k) {
    tree[threadIdx.x] = results[k];
    for (unsigned int half = blockDim.x / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half)
        tree[threadIdx.x] = Body::combine(tree[threadIdx.x], tree[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
      loop.partial_results[blockIdx.x * Body::n_results + k] = tree[0];
    __syncthreads();
  }
}
} // namespace lobatto::internal
