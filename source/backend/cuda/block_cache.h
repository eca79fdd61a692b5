#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <unordered_map>

namespace lobatto::internal
{
/// Keeps device memory that was freed for the next request of its size. The driver's own free waits
/// for the GPU, and with one queue no wait is needed. Unlike that of the driver's pools, the memory
/// stays the ordinary kind that every MPI takes.
class BlockCache
{
public:
  /// `allocate` returns null when memory runs out.
  BlockCache(std::function<void *(std::size_t)> allocate, std::function<void(void *)> free)
      : allocate(std::move(allocate)), free(std::move(free))
  {
  }

  /// Null only if there is no room even with nothing kept.
  void *take(std::size_t bytes);

  /// What stays is at most 64 MiB more than half of what is in use, and 1 GiB, since others may
  /// need the card too. But a loop that asks again for what was let go may keep that, up to twice
  /// what is in use.
  void give_back(void *block);

private:
  void trim(std::size_t limit);

  std::function<void *(std::size_t)> allocate;
  std::function<void(void *)> free;
  std::unordered_map<void *, std::size_t> in_use;
  std::multimap<std::size_t, void *> kept;
  /// By size, how many blocks were let go.
  std::map<std::size_t, std::size_t> n_freed;
  std::size_t bytes_in_use = 0, bytes_kept = 0, bytes_missed = 0;
};
} // namespace lobatto::internal
