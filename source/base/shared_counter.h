#pragma once

#include <mpi.h>

#include <atomic>
#include <chrono>
#include <cstdint>

namespace lobatto::internal
{
/// A count in shared memory, which one process raises and others wait for. It may wrap around.
class alignas(128) SharedCounter
{
public:
  std::uint32_t value() const { return count; }
  void raise();

  /// Polls for `patience`, and then sleeps until it is woken. A process that polls, or naps in
  /// short turns, slows the one on the other half of its core. MPI is kept going on `communicator`.
  void wait_for(std::uint32_t target, std::chrono::microseconds patience, MPI_Comm communicator);

private:
  std::atomic<std::uint32_t> count{0}, n_sleepers{0};
  static_assert(std::atomic<std::uint32_t>::is_always_lock_free, "Processes share them.");
};
} // namespace lobatto::internal
