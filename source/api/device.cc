#include <lobatto/device.h>

#include "api/handles.h"
#include "backend/cuda/gpu_choice.h"
#include "base/communicator.h"
#include "base/fail.h"

#include <cstdlib>
#include <iostream>
#include <mutex>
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

/// Made once, so that all calls agree even if a busy GPU becomes free.
const internal::GpuChoice &gpu_of_this_rank()
{
  static const internal::GpuChoice choice = internal::choose_gpu(rank_on_node());
  return choice;
}

/// That GPU or else the CPU. Says once why any GPU was passed over.
std::shared_ptr<internal::Backend> best_backend()
{
  const internal::GpuChoice &choice = gpu_of_this_rank();
  std::shared_ptr<internal::Backend> backend =
      choice.backend ? choice.backend : internal::cpu_backend();
  static std::once_flag told;
  std::call_once(told, [&] {
    if (!choice.news.empty())
      std::cerr << "Lobatto runs on " + backend->name() + ": " + choice.news + ".\n";
  });
  return backend;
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
  return Device(best_backend());
}

Device Device::cpu()
{
  return Device(internal::cpu_backend());
}

Device Device::cuda()
{
  const internal::GpuChoice &choice = gpu_of_this_rank();
  internal::require(choice.backend != nullptr, "There is no CUDA device: ", choice.reasons, ".");
  return Device(best_backend());
}

Device Device::cuda(const int ordinal)
{
  return Device(internal::cuda_backend(ordinal));
}

std::string Device::name() const
{
  return internal::backend_of(*this)->name();
}

bool Device::is_gpu() const
{
  return internal::backend_of(*this)->gpu() != nullptr;
}

void Device::synchronize() const
{
  internal::backend_of(*this)->synchronize();
}

std::size_t Device::allocated_bytes() const
{
  return internal::backend_of(*this)->allocated_bytes();
}
} // namespace lobatto
