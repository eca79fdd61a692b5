#pragma once

#include "backend/backend.h"
#include "base/host_array.h"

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

  template <typename Allocator>
  Buffer(Backend &backend, const std::vector<T, Allocator> &host) : Buffer(backend, host.size())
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

  /// `n_rows` rows of `width` items, which `fill(row, items)` writes in ascending order. Touching
  /// new memory for a whole copy on the host would take longer than that.
  template <typename Fill>
  static Buffer in_pieces(Backend &backend, const std::size_t n_rows, const std::size_t width,
                          const Fill &fill)
  {
    Buffer result(backend, n_rows * width);
    typename Buffer::Writer writer(result, width);
    for (std::size_t row = 0; row < n_rows; ++row)
      fill(row, writer.next_row());
    writer.finish();
    return result;
  }

  /// The same for a caller that has its own loop.
  class Writer
  {
  public:
    Writer(Buffer &target, const std::size_t width)
        : target(target), width(width),
          piece(target.backend->gpu() != nullptr
                    ? std::min(target.n, ((std::size_t(1) << 19U) / sizeof(T) / width + 1) * width)
                    : 0)
    {
    }

    T *next_row()
    {
      if (n_waiting == piece.size())
        finish();
      n_waiting += width;
      return (piece.empty() ? target.items + n_done : piece.data()) + (n_waiting - width);
    }

    void finish()
    {
      if (!piece.empty())
        target.backend->upload(target.items + n_done, piece.data(), sizeof(T) * n_waiting);
      n_done += std::exchange(n_waiting, 0);
    }

  private:
    Buffer &target;
    std::size_t width, n_done = 0, n_waiting = 0;
    /// Empty on the CPU, where rows are written in place.
    HostArray<T> piece;
  };

  Buffer copy() const
  {
    Buffer result(*backend, n, kind);
    backend->copy(result.items, items, sizeof(T) * n);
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
