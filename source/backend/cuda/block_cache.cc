#include "backend/cuda/block_cache.h"

#include <algorithm>
#include <iterator>

namespace lobatto::internal
{
namespace
{
/// A power of two, or a multiple of the driver's own unit.
std::size_t rounded_size(const std::size_t bytes)
{
  constexpr std::size_t unit = std::size_t(2) << 20U;
  if (bytes > unit)
    return bytes % unit == 0 || bytes + unit < bytes ? bytes : bytes + (unit - bytes % unit);
  std::size_t size = 512;
  while (size < bytes)
    size *= 2;
  return size;
}
} // namespace

void *BlockCache::take(const std::size_t bytes)
{
  const std::size_t size = rounded_size(bytes);
  void *block = nullptr;
  if (const auto known = kept.find(size); known != kept.end()) {
    block = known->second;
    bytes_kept -= size;
    kept.erase(known);
  } else {
    block = allocate(size);
    if (const auto freed = n_freed.find(size); freed != n_freed.end() && freed->second > 0) {
      --freed->second;
      bytes_missed += size;
    }
  }
  if (block == nullptr && !kept.empty()) {
    trim(0);
    block = allocate(size);
  }
  if (block != nullptr) {
    in_use.emplace(block, size);
    bytes_in_use += size;
  }
  return block;
}

void BlockCache::give_back(void *block)
{
  const std::size_t size = in_use.extract(block).mapped();
  bytes_in_use -= size;
  bytes_kept += size;
  kept.emplace(size, block);
  constexpr std::size_t mebibyte = std::size_t(1) << 20U;
  bytes_missed = std::min(bytes_missed, 2 * bytes_in_use);
  trim(std::min(bytes_in_use / 2 + 64 * mebibyte, 1024 * mebibyte) + bytes_missed);
}

// The largest go first, which takes the fewest calls.
void BlockCache::trim(const std::size_t limit)
{
  while (bytes_kept > limit) {
    const auto largest = std::prev(kept.end());
    free(largest->second);
    bytes_kept -= largest->first;
    ++n_freed[largest->first];
    kept.erase(largest);
  }
}
} // namespace lobatto::internal
