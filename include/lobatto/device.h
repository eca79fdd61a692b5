#pragma once

#include <lobatto/opaque.h>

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

private:
  friend struct internal::Access;

  explicit Device(std::shared_ptr<internal::Backend> backend);

  std::shared_ptr<internal::Backend> shared;
};
} // namespace lobatto
