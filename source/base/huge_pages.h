#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace lobatto::internal
{
constexpr std::size_t huge_page_size = std::size_t(2) << 20U;

/// Asks for huge pages behind memory that is still untouched. They save most page faults in set-up,
/// and most misses of the address cache in kernels.
inline void prefer_huge_pages(void *memory, std::size_t bytes)
{
  if (std::align(huge_page_size, huge_page_size, memory, bytes) != nullptr)
    madvise(memory, bytes, MADV_HUGEPAGE);
}

/// An empty vector with room for `capacity` items.
template <typename T>
std::vector<T> large_vector(const std::size_t capacity)
{
  std::vector<T> vector;
  vector.reserve(capacity);
  prefer_huge_pages(vector.data(), sizeof(T) * capacity);
  return vector;
}

template <typename T>
std::vector<T> large_vector(const std::size_t size, const T &value)
{
  std::vector<T> vector = large_vector<T>(size);
  vector.assign(size, value);
  return vector;
}
} // namespace lobatto::internal
