#pragma once

#include "backend/cuda/gpu.h"

#include <cstdlib>

namespace lobatto::testing
{
/// A GPU that compiles and runs nothing, and notes what it is asked for.
class IdleGpu final : public internal::Gpu
{
public:
  explicit IdleGpu(const std::size_t shared_bytes) : shared_bytes(shared_bytes) {}

  std::string name() const override { return "idle GPU"; }
  Limits limits() const override { return {1, shared_bytes}; }
  void upload(void *, const void *, std::size_t) override {}
  void download(void *, const void *, std::size_t) override {}
  void copy(void *, const void *, std::size_t) override {}
  void set_zero(void *, std::size_t) override {}

  void launch(Kernel, const internal::LaunchShape &shape, const void *) override
  {
    launches.push_back(shape);
  }

  std::vector<internal::LaunchShape> launches;
  std::vector<internal::Memory> allocations;

private:
  Kernel load(const internal::KernelName &) override { return this; }

  void *try_allocate(const std::size_t bytes, const internal::Memory kind) override
  {
    allocations.push_back(kind);
    return std::malloc(bytes);
  }

  void deallocate(void *memory, internal::Memory) noexcept override { std::free(memory); }

  std::size_t shared_bytes;
};
} // namespace lobatto::testing
