#pragma once

#include "space/function_space.h"

#include <vector>

namespace lobatto::internal
{
/// What algebraic multigrid must be told of a level's owned DoFs.
struct NearNullSpace
{
  /// Constants for each component, and with `rotations` the rigid rotations too. Collective.
  NearNullSpace(const FunctionSpace &space, bool rotations);

  /// The owned positions, with the components of a node side by side where all are owned.
  std::vector<Index> row_positions;
  /// The components, or 1 if some node on some rank is not whole.
  int block_size;
  int n_modes;
  /// [mode][row]
  std::vector<double> modes;
};
} // namespace lobatto::internal
