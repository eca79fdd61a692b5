#pragma once

// What an emulated kernel and the scheduler of its threads share. Both compile this file.

namespace lobatto::testing
{
struct Coordinates
{
  unsigned int x, y, z;
};

enum class Barrier { warp, block };

constexpr unsigned int warp_size = 32;
constexpr unsigned int max_block_size = 1024;

struct RunningThread
{
  Coordinates thread_index, block_index, block_size, grid_size;
  unsigned char *shared_memory;
  /// Lets the other threads run until they have arrived too, or returned.
  void (*wait_at)(Barrier);
};

/// A compiled kernel exports this as `emulated_kernel`.
struct EmulatedKernel
{
  RunningThread *running;
  void (*run_thread)(const void *argument);
  decltype(sizeof(0)) argument_bytes;
};
} // namespace lobatto::testing
