#pragma once

// CUDA's keywords and built-in functions for the host compiler. Precedes each kernel's text.

#include "running_thread.h"

static lobatto::testing::RunningThread running;

static const auto &threadIdx = running.thread_index;
static const auto &blockIdx = running.block_index;
static const auto &blockDim = running.block_size;
static const auto &gridDim = running.grid_size;
static unsigned char *const &dynamic_shared_bytes = running.shared_memory;

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __noinline__
#define __grid_constant__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ static

inline void __syncthreads()
{
  running.wait_at(lobatto::testing::Barrier::block);
}

inline void __syncwarp(unsigned int = ~0U)
{
  running.wait_at(lobatto::testing::Barrier::warp);
}

inline void __threadfence() {}

template <typename T>
T __shfl_sync(unsigned int, const T value, const unsigned int lane, const unsigned int width = 32)
{
  static T offered[lobatto::testing::max_block_size];
  offered[threadIdx.x] = value;
  __syncwarp();
  const T result = offered[threadIdx.x / width * width + lane % width];
  __syncwarp();
  return result;
}

template <typename T>
T __shfl_xor_sync(const unsigned int mask, const T value, const unsigned int bits,
                  const unsigned int width = 32)
{
  return __shfl_sync(mask, value, threadIdx.x ^ bits, width);
}

template <typename T>
T __shfl_down_sync(const unsigned int mask, const T value, const unsigned int distance,
                   const unsigned int width = 32)
{
  const unsigned int lane = threadIdx.x % width;
  return __shfl_sync(mask, value, lane + distance < width ? lane + distance : lane, width);
}

template <typename T>
T __shfl_up_sync(const unsigned int mask, const T value, const unsigned int distance,
                 const unsigned int width = 32)
{
  const unsigned int lane = threadIdx.x % width;
  return __shfl_sync(mask, value, lane >= distance ? lane - distance : lane, width);
}

inline unsigned int __ballot_sync(const unsigned int mask, const bool vote)
{
  static unsigned int votes[lobatto::testing::max_block_size];
  votes[threadIdx.x] = vote;
  __syncwarp();
  unsigned int ballot = 0;
  for (unsigned int lane = 0; lane < 32; ++lane)
    ballot |= votes[threadIdx.x / 32 * 32 + lane] << lane;
  __syncwarp();
  return ballot & mask;
}

template <typename T>
T atomicAdd(T *target, const T value)
{
  const T old = *target;
  *target += value;
  return old;
}

#define LOBATTO_LOAD(name)                                                                         \
  template <typename T>                                                                            \
  T name(const T *source)                                                                          \
  {                                                                                                \
    return *source;                                                                                \
  }
LOBATTO_LOAD(__ldg)
LOBATTO_LOAD(__ldcs)
LOBATTO_LOAD(__ldcg)

template <typename T>
void __stcs(T *target, const T value)
{
  *target = value;
}

inline int __popc(const unsigned int bits)
{
  return __builtin_popcount(bits);
}

template <typename T>
T min(const T a, const T b)
{
  return b < a ? b : a;
}

template <typename T>
T max(const T a, const T b)
{
  return a < b ? b : a;
}

// <cmath> would take longer to compile than most kernels.
#define LOBATTO_MATH(name)                                                                         \
  template <typename T, typename... Others>                                                        \
  auto name(const T x, const Others... others)                                                     \
      ->decltype(void(__builtin_##name(x, others...)), ((+x) + ... + others))                      \
  {                                                                                                \
    return sizeof((x + ... + others)) == sizeof(float) ? __builtin_##name##f(x, others...)         \
                                                       : __builtin_##name(x, others...);           \
  }
LOBATTO_MATH(sqrt)
LOBATTO_MATH(cbrt)
LOBATTO_MATH(fabs)
LOBATTO_MATH(fma)
LOBATTO_MATH(fmin)
LOBATTO_MATH(fmax)
LOBATTO_MATH(pow)
LOBATTO_MATH(exp)
LOBATTO_MATH(log)
LOBATTO_MATH(sin)
LOBATTO_MATH(cos)
LOBATTO_MATH(tan)
LOBATTO_MATH(tanh)
LOBATTO_MATH(atan)

template <typename Argument>
Argument argument_of(void (*)(Argument));

template <auto kernel>
constexpr lobatto::testing::EmulatedKernel describe_kernel()
{
  using Argument = decltype(argument_of(kernel));
  static_assert(sizeof(Argument) <= 32764, "CUDA takes no larger argument.");
  return {&running, [](const void *argument) { kernel(*static_cast<const Argument *>(argument)); },
          sizeof(Argument)};
}
