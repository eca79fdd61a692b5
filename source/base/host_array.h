#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

namespace lobatto::internal
{
/// Aligned to 64 bytes, or null, and freed by `std::free`. A large block is whole huge pages, which
/// save most page faults in set-up, and most misses of the address cache in kernels.
inline void *allocate_on_host(std::size_t bytes)
{
  constexpr std::size_t huge_page = std::size_t(2) << 20U;
  const bool is_large = bytes >= huge_page / 2 && bytes < ~huge_page;
  if (is_large)
    bytes = (bytes + huge_page - 1) / huge_page * huge_page;
  void *memory = nullptr;
  if (posix_memalign(&memory, is_large ? huge_page : 64, bytes) != 0)
    return nullptr;
  if (is_large)
    madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

template <typename T>
struct UntouchedAllocator : std::allocator<T>
{
  template <typename Other>
  struct rebind // NOLINT(readability-identifier-naming)
  {
    using other = UntouchedAllocator<Other>;
  };

  T *allocate(const std::size_t n)
  {
    void *items = allocate_on_host(sizeof(T) * n);
    return items != nullptr ? static_cast<T *>(items) : throw std::bad_alloc();
  }

  void deallocate(T *items, std::size_t /*n*/) { std::free(items); }

  template <typename... Arguments>
  void construct(T *item, Arguments &&...arguments)
  {
    if constexpr (sizeof...(Arguments) == 0)
      new (item) T;
    else
      new (item) T(std::forward<Arguments>(arguments)...);
  }
};

/// A large array on the host. New numbers are not initialised, since the first touch of memory
/// costs more than most of set-up's loops.
template <typename T>
using HostArray = std::vector<T, UntouchedAllocator<T>>;
} // namespace lobatto::internal
