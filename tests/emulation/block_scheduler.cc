#include "block_scheduler.h"

#include "base/fail.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <algorithm>
#include <array>
#include <optional>

namespace lobatto::testing
{
namespace
{
using Fibre = boost::context::fiber;

class Scheduler
{
public:
  /// Never destroyed, since its fibres never end.
  static Scheduler &get()
  {
    static auto *const scheduler = new Scheduler;
    return *scheduler;
  }

  void run_block(const EmulatedKernel &block_kernel, const void *block_argument,
                 const bool backwards)
  {
    kernel = &block_kernel;
    argument = block_argument;
    kernel->running->wait_at = [](const Barrier barrier) { get().suspend(barrier); };
    const unsigned int n_threads = kernel->running->block_size.x;
    const unsigned int n_warps = (n_threads - 1) / warp_size + 1;
    for (unsigned int t = 0; t < n_threads; ++t)
      threads[t].has_returned = false;
    n_unreturned = n_threads;
    while (n_unreturned > 0)
      for (unsigned int w = 0; w < n_warps; ++w) {
        const unsigned int first = (backwards ? n_warps - 1 - w : w) * warp_size;
        run_warp_to_block_barrier(first, std::min(warp_size, n_threads - first), backwards);
      }
  }

private:
  struct Thread
  {
    Fibre fibre;
    std::optional<Barrier> barrier;
    bool has_returned = false;
  };

  void run_warp_to_block_barrier(const unsigned int first, const unsigned int n_lanes,
                                 const bool backwards)
  {
    for (bool is_first_round = true, goes_on = true; goes_on; is_first_round = false) {
      goes_on = false;
      for (unsigned int lane = 0; lane < n_lanes; ++lane) {
        const unsigned int t = first + (backwards ? n_lanes - 1 - lane : lane);
        if (!threads[t].has_returned && (is_first_round || threads[t].barrier == Barrier::warp))
          resume(t);
        goes_on = goes_on || threads[t].barrier == Barrier::warp;
      }
    }
  }

  void resume(const unsigned int t)
  {
    Thread &thread = threads[t];
    kernel->running->thread_index = {t, 0, 0};
    thread.fibre = (thread.fibre ? std::move(thread.fibre) : take_idle_fibre()).resume();
    thread.barrier = reached;
    if (reached)
      return;
    thread.has_returned = true;
    --n_unreturned;
    idle.push_back(std::move(thread.fibre));
  }

  /// Fibres are reused, so a kernel with no barrier runs all its threads on one stack.
  Fibre take_idle_fibre()
  {
    if (idle.empty())
      return {std::allocator_arg, boost::context::protected_fixedsize_stack(256 << 10),
              [this](Fibre &&caller) -> Fibre {
                scheduler = std::move(caller);
                for (;;) {
                  kernel->run_thread(argument);
                  suspend(std::nullopt);
                }
              }};
    Fibre fibre = std::move(idle.back());
    idle.pop_back();
    return fibre;
  }

  void suspend(const std::optional<Barrier> barrier)
  {
    reached = barrier;
    scheduler = std::move(scheduler).resume();
  }

  const EmulatedKernel *kernel = nullptr;
  const void *argument = nullptr;
  std::array<Thread, max_block_size> threads;
  unsigned int n_unreturned = 0;
  std::vector<Fibre> idle;
  Fibre scheduler;
  /// Where the thread that ran last has stopped; nothing if it has returned.
  std::optional<Barrier> reached;
};
} // namespace

void run_grid(const EmulatedKernel &kernel, const internal::LaunchShape &shape,
              const void *argument)
{
  constexpr unsigned char nan_byte = 0xff;
  constexpr std::size_t guard_bytes = 1024;
  std::vector<unsigned char> shared(shape.shared_bytes + guard_bytes, nan_byte);
  RunningThread &running = *kernel.running;
  running.shared_memory = shared.data();
  running.block_size = {shape.n_threads, 1, 1};
  running.grid_size = {shape.n_blocks, shape.n_block_rows, 1};
  for (unsigned int row = 0; row < shape.n_block_rows; ++row)
    for (unsigned int block = 0; block < shape.n_blocks; ++block) {
      running.block_index = {block, row, 0};
      std::fill_n(shared.begin(), shape.shared_bytes, nan_byte);
      Scheduler::get().run_block(kernel, argument, block % 2 == 1);
    }
  internal::require(std::count(shared.end() - guard_bytes, shared.end(), nan_byte) == guard_bytes,
                    "A kernel wrote beyond its ", shape.shared_bytes, " bytes of shared memory.");
}
} // namespace lobatto::testing
