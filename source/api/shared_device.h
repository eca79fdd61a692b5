#pragma once

#include <lobatto/device.h>

#include "backend/backend.h"
#include "base/communicator.h"

#include <functional>
#include <string>

namespace lobatto::internal
{
/// Makes crews of the ranks of a node that give the same `card`. Each leader takes the back end
/// that `open` returns. If no ranks share a card, or the leader's is no use, they get `alone()`.
/// An empty `card` is shared with none. Collective.
Device share_device(MPI_Comm communicator, const std::string &card,
                    const std::function<std::shared_ptr<Backend>()> &open,
                    const std::function<Device()> &alone);

/// For work that is not shared. A follower has to open a device of its own for that.
std::shared_ptr<Backend> own_backend(const Device &device);

/// Where an object of some communicator lives.
struct Placement
{
  /// Ranks share the device only if they are the ones that it was made for. Collective.
  Placement(const Device &device, MPI_Comm communicator);

  Communicator ranks;
  std::shared_ptr<Backend> backend;
};
} // namespace lobatto::internal
