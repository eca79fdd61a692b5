#pragma once

#include <mpi.h>

#include <cstddef>
#include <string>

namespace lobatto::internal
{
struct SharedMemory
{
  /// Zeros at the start of a page, until the process ends. Null if there is a `failure`.
  void *start = nullptr;
  std::string failure;
};

/// For ranks of one node. `MPI_Win_allocate_shared` would do, but where /dev/shm is too small, Open
/// MPI's leaves all ranks but one waiting. Collective.
SharedMemory allocate_shared(MPI_Comm ranks, std::size_t bytes);
} // namespace lobatto::internal
