#pragma once

#include "setup/boundary.h"

#include <atomic>
#include <memory>
#include <vector>

namespace lobatto::internal
{
/// What only the finest level has: the ties to a user's triangulation and constraints.
struct UserMesh
{
  // By cell.
  std::vector<unsigned int> material_ids;
  /// `active_cell_index()`, or `index()` on a level; all are below `n_cell_indices`.
  std::vector<unsigned int> cell_indices;
  unsigned int n_cell_indices = 0;

  Boundary boundary;

  /// The owned DoFs with an inhomogeneity, and its value.
  std::vector<std::pair<Index, double>> inhomogeneities;

  /// Set when the triangulation is refined or cleared.
  std::shared_ptr<std::atomic<bool>> changed;
  /// Ends the watch on the triangulation when it is destroyed.
  std::shared_ptr<void> watch;
};
} // namespace lobatto::internal
