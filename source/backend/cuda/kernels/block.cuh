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
} // namespace lobatto::internal
