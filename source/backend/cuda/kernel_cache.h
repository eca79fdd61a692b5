#pragma once

#include "backend/cuda/compiler.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace lobatto::internal
{
/// One file of the disk cache, which is LOBATTO_CACHE_DIR, or else lobatto/ in the user's cache
/// folder. A cache that is missing, read-only, damaged or written by many ranks at once costs time
/// only.
class KernelCacheEntry
{
public:
  /// `recipe` is all that decides the compiled kernel.
  explicit KernelCacheEntry(const std::string &recipe);

  std::optional<CompiledKernel> read() const;
  void write(const CompiledKernel &kernel) const;

  /// Of the processes on a node that miss the same entry, one makes it while the others wait.
  CompiledKernel read_or_make(const std::function<CompiledKernel()> &make) const;

private:
  std::filesystem::path path;
};
} // namespace lobatto::internal
