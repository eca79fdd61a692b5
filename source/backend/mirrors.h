#pragma once

// Arrays that set-up needs on both sides. The CPU has one side only, and copies nothing.

#include "backend/buffer.h"
#include "base/host_array.h"

#include <type_traits>

namespace lobatto::internal
{
/// A host array for kernels. It must outlive the object, and keep its size.
template <typename T>
class OnDevice
{
public:
  OnDevice() = default;

  OnDevice(Backend &backend, T *host, const std::size_t size, const bool with_contents = true)
      : backend(&backend), host(size > 0 ? host : nullptr),
        copy(backend, backend.gpu() != nullptr ? size : 0)
  {
    if (with_contents && copy.size() > 0)
      backend.upload(copy.data(), host, sizeof(T) * size);
  }

  template <typename Array>
  OnDevice(Backend &backend, Array &array) : OnDevice(backend, array.data(), array.size())
  {
  }

  /// Null for an empty array.
  T *data() const { return copy.size() > 0 ? const_cast<T *>(copy.data()) : host; }

  /// Gives the host what kernels have written.
  void download() const
  {
    if (copy.size() > 0)
      backend->download(host, copy.data(), sizeof(T) * copy.size());
  }

private:
  Backend *backend = nullptr;
  T *host = nullptr;
  Buffer<std::remove_const_t<T>> copy;
};

template <typename Array>
OnDevice(Backend &, Array &)
    -> OnDevice<std::remove_pointer_t<decltype(std::declval<Array &>().data())>>;

/// Part of a device's array, for the host to read. It must outlive the object.
template <typename T>
class OnHost
{
public:
  OnHost(Backend &backend, const T *device, const std::size_t size)
      : copy(backend.gpu() != nullptr ? size : 0), items(copy.empty() ? device : copy.data())
  {
    if (!copy.empty())
      backend.download(copy.data(), device, sizeof(T) * size);
  }

  OnHost(Backend &backend, const Buffer<T> &buffer) : OnHost(backend, buffer.data(), buffer.size())
  {
  }

  OnHost(const OnHost &) = delete;
  OnHost &operator=(const OnHost &) = delete;
  ~OnHost() = default;

  const T *data() const { return items; }
  const T &operator[](const std::size_t i) const { return items[i]; }

private:
  HostArray<T> copy;
  const T *items;
};
} // namespace lobatto::internal
