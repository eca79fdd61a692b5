#pragma once

#include "algebra/owned_names.h"
#include "backend/buffer.h"
#include "backend/portable/basics.h"
#include "base/communicator.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace lobatto::internal
{
/// Which entries a rank's part of a vector holds, and in which order.
struct VectorLayout
{
  /// Collective. Entry k of `owned` is stored at `positions[k]`, or at k if
  /// `positions` is empty.
  VectorLayout(std::shared_ptr<Backend> device, Communicator communicator, OwnedNames owned,
               const std::vector<Index> &positions = {});

  Backend &backend() const { return *device; }

  /// Room for the owned entries, not initialised. Collective.
  template <typename Number>
  Buffer<Number> allocate() const
  {
    return communicator.agree_on([&] { return Buffer<Number>(backend(), n_owned); });
  }

  /// Whether a vector with `other`, which may be null, serves as one with this layout.
  bool fits(const VectorLayout *other) const;

  std::shared_ptr<Backend> device;
  Communicator communicator;
  OwnedNames owned;
  Index n_owned;
  GlobalIndex size;
  Buffer<Index> positions;
  /// On a GPU, copies from and to the host are reordered through this, piece by piece. They involve
  /// no other rank, so they must not run out of memory.
  mutable Buffer<double> staging;
  /// Equal on all ranks, and equal for layouts that can share vectors.
  std::uint64_t fingerprint;
};

using Layout = std::shared_ptr<const VectorLayout>;

/// Throws unless a vector with `actual`, which may be null, fits `expected`. `role` names it.
void require_layout(const VectorLayout *actual, const VectorLayout &expected, const char *role);
} // namespace lobatto::internal
