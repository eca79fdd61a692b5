#pragma once

#include <lobatto/opaque.h>

#include <mpi.h>

#include <memory>
#include <string>

namespace lobatto
{
/// Where vectors live and kernels run. A cheap shared handle. No call of Lobatto changes which CUDA
/// context, and so which device of the CUDA runtime, is current for its caller.
class Device
{
public:
  /// A GPU if there is one that Lobatto can run on, else the CPU. The ranks of a node spread over
  /// its usable GPUs. Why a GPU was passed over is written to standard error, once. The environment
  /// variable `LOBATTO_DEVICE`, set to `cpu` or `cuda`, overrides the choice. Not collective.
  static Device automatic();

  /// The same for a program with more ranks than GPUs: the ranks of a node that have the same GPU
  /// act as one. They hand their cells and entries to the first of them, which alone opens the GPU.
  /// Collective; later calls for the same ranks give the same device at once.
  ///
  /// On such a device all copies of vectors, point values and matrices are collective too, and only
  /// the leading rank has `Vector::data()`. Objects of other ranks than these, such as a serial
  /// matrix, are not shared: they live where `automatic()` would put them. With no GPU, or one for
  /// each rank, this is `automatic()`.
  static Device automatic(MPI_Comm communicator);

  /// The CPU, with the widest instruction set that it has.
  static Device cpu();

  /// The GPU for this rank, as `automatic()` picks it. Throws with the reason if there is none.
  static Device cuda();

  /// The GPU with this ordinal. Throws with the reason if Lobatto cannot run on it.
  static Device cuda(int ordinal);

  /// For example "CPU (AVX2)" or "NVIDIA H100 80GB HBM3".
  std::string name() const;

  bool is_gpu() const;

  /// Waits until all work given to the device is done.
  void synchronize() const;

  /// The memory that this rank's Lobatto objects hold on the device.
  std::size_t allocated_bytes() const;

  /// What this rank has asked of a GPU since the program began. All zero on the CPU.
  struct Traffic
  {
    /// Requests to the driver. Memory that Lobatto uses again does not count.
    std::size_t n_allocations = 0;
    /// Without the results of norms and inner products, and MPI's messages.
    std::size_t bytes_to_device = 0, bytes_to_host = 0;
  };
  Traffic traffic() const;

private:
  friend struct internal::Access;

  explicit Device(std::shared_ptr<internal::Backend> backend, internal::Crew *crew = nullptr);

  std::shared_ptr<internal::Backend> shared;
  internal::Crew *crew;
};
} // namespace lobatto
