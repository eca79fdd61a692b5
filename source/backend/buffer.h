#pragma once

#include "backend/backend.h"

#include <utility>
#include <vector>

namespace lobatto::internal
{
/// An array in a back end's memory.
template <typename T>
class Buffer
{
public:
  Buffer() = default;

  /// Not initialised.
  Buffer(Backend &backend, const std::size_t size, const Memory kind = Memory::device)
      : backend(&backend), kind(kind), n(size),
        items(static_cast<T *>(backend.allocate(size * sizeof(T), kind)))
  {
  }

  Buffer(Backend &backend, const std::vector<T> &host) : Buffer(backend, host.size())
  {
    if (n > 0)
      backend.upload(items, host.data(), n * sizeof(T));
  }

  static Buffer zeros(Backend &backend, const std::size_t size)
  {
    Buffer result(backend, size);
    result.set_zero();
    return result;
  }

  Buffer(Buffer &&other) noexcept { swap(other); }

  Buffer &operator=(Buffer &&other) noexcept
  {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }

  ~Buffer()
  {
    if (backend != nullptr)
      backend->release(items, n * sizeof(T), kind);
  }

  void swap(Buffer &other) noexcept
  {
    std::swap(backend, other.backend);
    std::swap(kind, other.kind);
    std::swap(n, other.n);
    std::swap(items, other.items);
  }

  T *data() { return items; }
  const T *data() const { return items; }
  std::size_t size() const { return n; }

  void set_zero()
  {
    if (n > 0)
      backend->set_zero(items, n * sizeof(T));
  }

  std::vector<T> download() const
  {
    std::vector<T> host(n);
    if (n > 0)
      backend->download(host.data(), items, n * sizeof(T));
    return host;
  }

private:
  Backend *backend = nullptr;
  Memory kind = Memory::device;
  std::size_t n = 0;
  T *items = nullptr;
};
} // namespace lobatto::internal
