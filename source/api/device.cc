#include <lobatto/device.h>

#include "api/handles.h"
#include "api/shared_device.h"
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
std::shared_ptr<internal::Backend> best_backend(const internal::GpuChoice &choice)
{
  std::shared_ptr<internal::Backend> backend =
      choice.backend ? choice.backend : internal::cpu_backend();
  static std::once_flag told;
  std::call_once(told, [&] {
    if (!choice.news.empty())
      std::cerr << "Lobatto runs on " + backend->name() + ": " + choice.news + ".\n";
  });
  return backend;
}

std::string device_setting()
{
  const char *setting = std::getenv("LOBATTO_DEVICE");
  return setting != nullptr ? setting : "";
}

internal::CardToShare card_to_share(MPI_Comm communicator)
{
  MPI_Comm node = MPI_COMM_NULL;
  int rank = 0, n_ranks = 1;
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank);
  MPI_Comm_size(node, &n_ranks);
  MPI_Comm_free(&node);
  const std::string choice = device_setting();
  if (choice.empty() || choice == "auto" || choice == "cuda")
    return internal::card_to_share(rank, n_ranks);
  return {};
}
} // namespace

Device::Device(std::shared_ptr<internal::Backend> backend, internal::Crew *crew)
    : shared(std::move(backend)), crew(crew)
{
}

Device Device::automatic()
{
  const std::string choice = device_setting();
  if (choice == "cpu")
    return cpu();
  if (choice == "cuda")
    return cuda();
  internal::require(choice.empty() || choice == "auto", "LOBATTO_DEVICE is \"", choice,
                    "\", but must be auto, cpu or cuda.");
  return Device(best_backend(gpu_of_this_rank()));
}

Device Device::automatic(MPI_Comm communicator)
{
  if (!internal::mpi_is_running())
    return automatic();
  internal::require(communicator != MPI_COMM_NULL, "Device::automatic was given MPI_COMM_NULL.");
  // A program asks again for each mesh, and its vectors must still fit.
  static auto *const known = new std::vector<Device>;
  for (const Device &device : *known)
    if (device.crew->divides(communicator))
      return device;

  const internal::CardToShare card = card_to_share(communicator);
  const auto open = [&] {
    const internal::GpuChoice choice = internal::choose_gpu(card.turn);
    return choice.backend ? best_backend(choice) : nullptr;
  };
  const Device device =
      internal::share_device(communicator, card.uuid, open, [] { return automatic(); });
  if (device.crew != nullptr)
    known->push_back(device);
  return device;
}

Device Device::cpu()
{
  return Device(internal::cpu_backend());
}

Device Device::cuda()
{
  const internal::GpuChoice &choice = gpu_of_this_rank();
  internal::require(choice.backend != nullptr, "There is no CUDA device: ", choice.reasons, ".");
  return Device(best_backend(choice));
}

Device Device::cuda(const int ordinal)
{
  return Device(internal::cuda_backend(ordinal));
}

std::string Device::name() const
{
  const auto &backend = internal::backend_of(*this);
  return crew != nullptr ? crew->device_name : backend->name();
}

bool Device::is_gpu() const
{
  const auto &backend = internal::backend_of(*this);
  return crew != nullptr ? crew->device_is_gpu : backend->gpu() != nullptr;
}

void Device::synchronize() const
{
  internal::backend_of(*this)->synchronize();
}

Device::Traffic Device::traffic() const
{
  const auto &[n_allocations, uploaded, downloaded] = internal::backend_of(*this)->traffic;
  return {n_allocations, uploaded, downloaded};
}

std::size_t Device::allocated_bytes() const
{
  return internal::backend_of(*this)->allocated_bytes();
}
} // namespace lobatto
