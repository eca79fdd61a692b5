#include "backend/backend.h"

#include "base/fail.h"

namespace lobatto::internal
{
void *Backend::allocate(const std::size_t bytes, const Memory kind)
{
  if (bytes == 0)
    return nullptr;
  void *memory = try_allocate(bytes, kind);
  if (memory == nullptr)
    fail("The device ", name(), " is out of memory: Lobatto holds ", n_allocated_bytes >> 20U,
         " MiB there and asked for ", (bytes >> 20U) + 1, " MiB more.");
  n_allocated_bytes += bytes;
  return memory;
}

void Backend::release(void *memory, const std::size_t bytes, const Memory kind) noexcept
{
  if (memory == nullptr)
    return;
  deallocate(memory, kind);
  n_allocated_bytes -= bytes;
}
} // namespace lobatto::internal
