#pragma once

#include "backend/backend.h"

#include <algorithm>
#include <cstdlib>

namespace lobatto::testing
{
/// The CPU, with uploads that are counted and allocations that fail on request.
class WatchedBackend final : public internal::Backend
{
public:
  std::string name() const override { return "watched"; }

  void upload(void *to, const void *from, const std::size_t n) override
  {
    uploaded_bytes += n;
    copy(to, from, n);
  }

  void download(void *to, const void *from, const std::size_t n) override { copy(to, from, n); }

  void copy(void *to, const void *from, const std::size_t n) override
  {
    std::copy_n(static_cast<const char *>(from), n, static_cast<char *>(to));
  }

  void set_zero(void *to, const std::size_t n) override
  {
    std::fill_n(static_cast<char *>(to), n, 0);
  }

  /// Counts down. The allocation that finds zero fails.
  long n_before_failure = -1;
  std::size_t uploaded_bytes = 0;

private:
  void *try_allocate(const std::size_t bytes, internal::Memory /*kind*/) override
  {
    constexpr std::size_t alignment = 64;
    return n_before_failure-- == 0
               ? nullptr
               : std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
  }

  void deallocate(void *memory, internal::Memory /*kind*/) noexcept override { std::free(memory); }
};
} // namespace lobatto::testing
