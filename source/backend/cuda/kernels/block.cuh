#pragma once

// What differs between a GPU and the tests' run of the kernel text on the host.

#include "backend/portable/basics.h"

namespace lobatto::internal
{
#ifdef __CUDACC_RTC__
extern __shared__ __align__(16) unsigned char dynamic_shared_bytes[];
#endif

template <typename T>
inline T *dynamic_shared_memory()
{
  return reinterpret_cast<T *>(dynamic_shared_bytes);
}

/// A kernel that starts with one of these may be launched while the one before it still runs, which
/// hides most of a launch. It goes on once that is complete; or at once if it is `beside_previous`,
/// and then it only does not end before it.
class EarlyStart
{
public:
  LOBATTO_INLINE explicit EarlyStart(const bool beside_previous = false)
      : beside_previous(beside_previous)
  {
    if (!beside_previous)
      wait_for_previous();
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    // Only now, so that the next kernel finds all before this one complete.
    asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
  }

  LOBATTO_INLINE ~EarlyStart()
  {
    if (beside_previous && blockIdx.x == 0 && threadIdx.x == 0)
      wait_for_previous();
  }

private:
  static LOBATTO_INLINE void wait_for_previous()
  {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  }

  bool beside_previous;
};

/// Starts moving `count` entries into the L2 cache, for loads that come after a barrier. The work
/// is shared by `n_threads` threads, of which this is number `thread`.
template <typename T>
LOBATTO_INLINE void prefetch([[maybe_unused]] const T *first, [[maybe_unused]] const int count,
                             [[maybe_unused]] const int thread,
                             [[maybe_unused]] const int n_threads)
{
#ifdef __CUDACC_RTC__
  constexpr int per_prefetch = 128 / sizeof(T);
#pragma unroll 1
  for (int i = thread * per_prefetch; i < count; i += n_threads * per_prefetch)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(first + i));
#endif
}
} // namespace lobatto::internal
