#pragma once

#include "algebra/owned_names.h"
#include "backend/buffer.h"
#include "backend/portable/basics.h"
#include "base/communicator.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace lobatto::internal
{
/// Which entries a rank's part of a vector holds, and in which order.
struct VectorLayout
{
  /// Collective. Entry k of `owned` is stored at `positions[k]`, or at k if `positions` is empty.
  /// The positions of ghosts may follow.
  VectorLayout(std::shared_ptr<Backend> device, Communicator communicator, OwnedNames owned,
               Buffer<Index> positions = {}, std::optional<OwnedNames> of_user = std::nullopt);

  Backend &backend() const { return *device; }

  /// Room for the owned entries, not initialised. Collective.
  template <typename Number>
  Buffer<Number> allocate() const
  {
    return communicator.agree_on([&] { return Buffer<Number>(backend(), n_owned); });
  }

  /// Whether a vector with `other`, which may be null, serves as one with this layout.
  bool fits(const VectorLayout *other) const;

  // Copies of the entries of `user_owned`, in its order. Collective on a shared device.
  template <typename Number>
  void upload(Number *values, const Number *host) const;
  template <typename Number>
  void download(const Number *values, Number *host) const;

  std::shared_ptr<Backend> device;
  Communicator communicator;
  /// What this rank stores.
  OwnedNames owned;
  /// What it owns in the user's program. On a shared device, the leader stores that of its crew.
  OwnedNames user_owned;
  Index n_owned;
  GlobalIndex size;
  Buffer<Index> positions;
  /// Equal on all ranks, and equal for layouts that can share vectors.
  std::uint64_t fingerprint = 0;

private:
  // Of the entries from `first` on, in the order of `owned`.
  template <typename Number>
  void store(Number *values, Size first, Size count, const Number *host) const;
  template <typename Number>
  void fetch(const Number *values, Size first, Size count, Number *host) const;

  /// On a GPU, copies are reordered through this, piece by piece. They may involve no other rank,
  /// so they must not run out of memory.
  mutable Buffer<double> staging;
};

using Layout = std::shared_ptr<const VectorLayout>;

/// Throws unless a vector with `actual`, which may be null, fits `expected`. `role` names it.
void require_layout(const VectorLayout *actual, const VectorLayout &expected, const char *role);
} // namespace lobatto::internal
