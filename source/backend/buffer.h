#pragma once

#include "backend/backend.h"

#include <algorithm>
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

  /// `n_rows` rows of `width` items, which `fill(row, items)` writes. Touching new memory for a
  /// whole copy on the host would take longer than that.
  template <typename Fill>
  static Buffer in_pieces(Backend &backend, const std::size_t n_rows, const std::size_t width,
                          const Fill &fill)
  {
    const std::size_t step = std::min(n_rows, (std::size_t(1) << 18U) / width + 1);
    std::vector<T> piece(step * width);
    Buffer result(backend, n_rows * width);
    for (std::size_t first = 0; first < n_rows; first += step) {
      const std::size_t count = std::min(step, n_rows - first);
      for (std::size_t k = 0; k < count; ++k)
        fill(first + k, &piece[k * width]);
      backend.upload(result.data() + first * width, piece.data(), sizeof(T) * count * width);
    }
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
