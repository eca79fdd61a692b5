#include "emulated_gpu.h"

#include "backend/cuda/block_cache.h"
#include "backend/cuda/compiler.h"
#include "base/fail.h"
#include "block_scheduler.h"
#include "host_compiler.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <optional>
#include <utility>

namespace lobatto::testing
{
using namespace internal;

namespace
{
struct Card
{
  int compute_capability;
  std::size_t shared_kibibytes;
};

Card card_under_test()
{
  const std::map<std::string, Card> cards = {
      {"H100", {90, 227}}, {"T4", {75, 64}}, {"GTX 980", {52, 48}}};
  const char *setting = std::getenv("LOBATTO_TEST_CARD");
  const auto card = cards.find(setting != nullptr ? setting : "H100");
  require(card != cards.end(), "LOBATTO_TEST_CARD names no card that is emulated.");
  return card->second;
}

class EmulatedGpu final : public Gpu
{
public:
  explicit EmulatedGpu(const Card &card) : card(card) {}

  std::string name() const override { return "emulated GPU"; }

  Limits limits() const override { return {2, card.shared_kibibytes << 10U}; }

  void upload(void *destination, const void *source, const std::size_t bytes) override
  {
    traffic.bytes_uploaded += bytes;
    copy(destination, source, bytes);
    synchronize();
  }

  void download(void *destination, const void *source, const std::size_t bytes) override
  {
    traffic.bytes_downloaded += bytes;
    copy(destination, source, bytes);
    synchronize();
  }

  void copy(void *destination, const void *source, const std::size_t bytes) override
  {
    if (bytes > 0)
      queue([=] { std::memcpy(destination, source, bytes); });
  }

  void set_zero(void *destination, const std::size_t bytes) override
  {
    if (bytes > 0)
      queue([=] { std::memset(destination, 0, bytes); });
  }

  void synchronize() override { require(!graph, "Recorded work waits for the device."); }
  void wait_for_mark() override { synchronize(); }

  /// Like a CUDA graph, it repeats the queued calls with the arguments that they had.
  std::function<void()> record(const std::function<void()> &work) override
  {
    graph.emplace();
    try {
      work();
    } catch (...) {
      graph.reset();
      throw;
    }
    return [this, calls = std::exchange(graph, std::nullopt).value_or(Calls())] {
      for (const auto &call : calls)
        queue(call);
    };
  }

  void launch(Kernel handle, const LaunchShape &shape, const void *argument) override
  {
    require(shape.n_blocks > 0 && shape.n_block_rows > 0 && shape.n_block_rows < 65536 &&
                shape.n_threads > 0 && shape.n_threads <= max_block_size,
            "A GPU cannot launch ", shape.n_blocks, " x ", shape.n_block_rows, " blocks of ",
            shape.n_threads, " threads.");
    require(shape.shared_bytes <= limits().shared_bytes_per_block, "A kernel needs ",
            shape.shared_bytes, " bytes of shared memory, but the GPU has ",
            limits().shared_bytes_per_block, ".");
    const auto *kernel = static_cast<const EmulatedKernel *>(handle);
    const auto *bytes = static_cast<const char *>(argument);
    queue([kernel, shape, copy = std::vector<char>(bytes, bytes + kernel->argument_bytes)] {
      run_grid(*kernel, shape, copy.data());
    });
  }

private:
  using Calls = std::vector<std::function<void()>>;

  static constexpr std::align_val_t alignment{256};
  static constexpr std::size_t capacity = std::size_t(4) << 30U;

  void queue(const std::function<void()> &call)
  {
    if (graph)
      graph->push_back(call);
    else
      call();
  }

  Kernel load(const KernelName &name) override
  {
#ifdef LOBATTO_HAS_CUDA
    compile_kernel(name, std::max(card.compute_capability, known_architectures().front()));
#endif
    return &load_for_host(name);
  }

  void *try_allocate(const std::size_t bytes, Memory /*kind*/) override
  {
    if (bytes > capacity - allocated_bytes())
      return nullptr;
    void *memory = ::operator new(bytes, alignment, std::nothrow);
    if (memory == nullptr)
      return nullptr;
    tokens[memory] = driver_blocks.take(bytes);
    return std::memset(memory, 0xff, bytes);
  }

  void deallocate(void *memory, Memory /*kind*/) noexcept override
  {
    driver_blocks.give_back(tokens.extract(memory).mapped());
    ::operator delete(memory, alignment);
  }

  // The cache only counts what a real GPU would ask of its driver. The memory itself is always
  // fresh and of the exact size, for the sanitizers.
  BlockCache driver_blocks{[this](std::size_t /*bytes*/) {
                             ++traffic.n_allocations;
                             return new char;
                           },
                           [](void *token) { delete static_cast<char *>(token); }};
  std::map<void *, void *> tokens;
  Card card;
  std::optional<Calls> graph;
};
} // namespace

std::shared_ptr<Backend> emulated_gpu()
{
  // Never destroyed: deal.II's vector pool frees memory after `main`.
  static const auto *const gpu =
      new std::shared_ptr<Backend>(std::make_shared<EmulatedGpu>(card_under_test()));
  return *gpu;
}
} // namespace lobatto::testing
