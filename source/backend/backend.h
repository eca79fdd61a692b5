#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace lobatto::internal
{
class Gpu;

enum class Memory {
  /// Kernels reach it.
  device,
  /// Kernels and the host reach it. A GPU does so over the bus.
  host_visible
};

/// A device's memory and its one queue of work. Work runs in the order given; only `download`,
/// `synchronize` and `wait_for_mark` wait for it. Back ends live until the program ends.
class Backend
{
public:
  Backend() = default;
  Backend(const Backend &) = delete;
  Backend &operator=(const Backend &) = delete;
  virtual ~Backend() = default;

  virtual std::string name() const = 0;

  /// This back end as a GPU, or null for the CPU.
  virtual Gpu *gpu() { return nullptr; }

  /// Aligned to 64 bytes, and not initialised. Throws when memory runs out.
  void *allocate(std::size_t bytes, Memory kind = Memory::device);
  void release(void *memory, std::size_t bytes, Memory kind = Memory::device) noexcept;

  std::size_t allocated_bytes() const { return n_allocated_bytes; }

  /// Since the program began. Only a GPU counts.
  struct Traffic
  {
    std::size_t n_allocations = 0, bytes_uploaded = 0, bytes_downloaded = 0;
  } traffic;

  /// `source` may be reused when the call returns.
  virtual void upload(void *destination, const void *source, std::size_t bytes) = 0;
  virtual void download(void *destination, const void *source, std::size_t bytes) = 0;
  virtual void copy(void *destination, const void *source, std::size_t bytes) = 0;
  virtual void set_zero(void *destination, std::size_t bytes) = 0;

  virtual void synchronize() {}

  /// Remembers the present end of the queue, for `wait_for_mark`.
  virtual void mark() {}
  virtual void wait_for_mark() {}

  /// Returns a faster way to repeat `work`, without doing it now. `work` has run before, neither
  /// waits nor allocates, and always queues the same calls.
  virtual std::function<void()> record(const std::function<void()> &work) { return work; }

  /// Makes copies from and to this host memory faster, if it can, until the program ends.
  virtual void pin(void * /*memory*/, std::size_t /*bytes*/) {}

  /// Compiles the kernels that have been asked for, and throws if one is in error.
  virtual void finish_kernels() {}

  /// Runs calls to another library, such as MPI, that is handed this device's memory.
  virtual void run_in_context(const std::function<void()> &calls) { calls(); }

protected:
  /// Returns null when memory runs out.
  virtual void *try_allocate(std::size_t bytes, Memory kind) = 0;
  virtual void deallocate(void *memory, Memory kind) noexcept = 0;

private:
  std::size_t n_allocated_bytes = 0;
};

std::shared_ptr<Backend> cpu_backend();

struct CudaCard
{
  std::string name;
  /// Tells it from other cards, whatever ordinal a process sees it under.
  std::string uuid;
  /// Why no kernel can run on it. Empty if the driver and NVRTC both support it.
  std::string obstacle;
};

/// What the driver tells without opening a GPU.
struct CudaSurvey
{
  /// By ordinal.
  std::vector<CudaCard> cards;
  /// Why there are none.
  std::string absence;
  /// Set if a driver is installed but fails, and so may hide a GPU.
  bool driver_fails = false;
};

CudaSurvey survey_cuda();

struct OpenedCard
{
  /// Null if there is an obstacle.
  std::shared_ptr<Backend> backend;
  std::string obstacle;
};

/// For a card of the survey with no obstacle. Succeeds only if a kernel compiles and loads.
OpenedCard open_cuda_card(int ordinal);
} // namespace lobatto::internal
