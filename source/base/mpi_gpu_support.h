#pragma once

namespace lobatto::internal
{
/// Whether messages may lie in a GPU's memory: as LOBATTO_MPI_BUFFERS says, or else as MPI does.
bool mpi_takes_gpu_memory();
} // namespace lobatto::internal
