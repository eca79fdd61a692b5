#pragma once

#include "operators/halo.h"

#include <array>
#include <memory>
#include <vector>

namespace lobatto::internal
{
/// Interpolation from a coarse level to the free DoFs of a fine one, and its exact transpose.
///
/// Each free fine DoF is claimed by one coarse cell on its own rank, so the fine side needs no
/// weights, no atomics and no exchange. Calls are collective.
template <typename Number>
class Transfer
{
public:
  /// `first_child` is as in `Coarsening`. The levels must outlive the object.
  Transfer(const Level &fine, const Level &coarse, const std::vector<Index> &first_child);

  /// fine += P coarse
  void prolongate_and_add(Number *fine, const Number *coarse);

  /// coarse = Pᵀ fine
  void restrict_to(Number *coarse, const Number *fine);

private:
  /// The coarse cells of one launch.
  struct Group
  {
    Index n_cells;
    Buffer<Index> coarse_indices, fine_indices;
    Buffer<HangingMask> masks;
    Launcher<TransferWork, Number> prolongation, restriction;
  };

  void add_group(const Level &fine, const std::vector<Index> &first_child, bool families,
                 bool hanging, std::vector<bool> &claimed);
  TransferWork<Number> work(const Group &group, const LocalVector<Number> &coarse,
                            Number *fine) const;

  const Level &coarse_level;
  std::unique_ptr<Halo<Number>> halo;
  std::vector<Group> groups;
};
} // namespace lobatto::internal
