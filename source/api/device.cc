#include <lobatto/device.h>

#include "backend/backend.h"
#include "base/communicator.h"
#include "base/fail.h"

#include <cstdlib>
#include <utility>

namespace lobatto
{
namespace
{
/// Launchers publish it, so no collective call is needed.
int rank_on_node()
{
  for (const char *variable : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                               "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID", "SLURM_LOCALID"})
    if (const char *value = std::getenv(variable))
      return static_cast<int>(std::strtol(value, nullptr, 10));
  int rank = 0;
  if (internal::mpi_is_running())
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int require_gpus()
{
  std::string reason;
  const int n_gpus = internal::count_cuda_devices(reason);
  internal::require(n_gpus > 0, "There is no CUDA device: ", reason, ".");
  return n_gpus;
}
} // namespace

Device::Device(std::shared_ptr<internal::Backend> backend) : shared(std::move(backend)) {}

Device Device::automatic()
{
  const char *setting = std::getenv("LOBATTO_DEVICE");
  const std::string choice = setting != nullptr ? setting : "";
  if (choice == "cpu")
    return cpu();
  if (choice == "cuda")
    return cuda();
  internal::require(choice.empty() || choice == "auto", "LOBATTO_DEVICE is \"", choice,
                    "\", but must be auto, cpu or cuda.");
  std::string reason;
  return internal::count_cuda_devices(reason) > 0 ? cuda() : cpu();
}

Device Device::cpu()
{
  return Device(internal::cpu_backend());
}

Device Device::cuda()
{
  return cuda(rank_on_node() % require_gpus());
}

Device Device::cuda(const int ordinal)
{
  const int n_gpus = require_gpus();
  internal::require(ordinal >= 0 && ordinal < n_gpus, "There is no CUDA device ", ordinal,
                    ": the ordinals are 0 to ", n_gpus - 1, ".");
  return Device(internal::cuda_backend(ordinal));
}

std::string Device::name() const
{
  return shared->name();
}

bool Device::is_gpu() const
{
  return shared->gpu() != nullptr;
}

void Device::synchronize() const
{
  shared->synchronize();
}

std::size_t Device::allocated_bytes() const
{
  return shared->allocated_bytes();
}
} // namespace lobatto
