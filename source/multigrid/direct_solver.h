#pragma once

#include "multigrid/band_factor.h"
#include "operators/matrix_free_operator.h"

#include <memory>

namespace lobatto::internal
{
/// A matrix for a direct solver. It is the identity but on its unknowns.
struct CoarseSystem
{
  enum class Factor {
    /// The CPU substitutes; a GPU, where that would be
    /// serial, keeps its rows of the inverse, so that on one rank a solve only queues work.
    band,
    /// On the host.
    sparse,
    /// Dense, and on the host. Only this takes a matrix that is not symmetric, and all its entries.
    lu
  };

  Layout layout;
  /// This rank's, as positions. They are numbered in this order, and rank by rank.
  std::vector<Index> unknowns;
  /// This rank's summands, in any rows.
  std::vector<MatrixEntry> entries;
  Factor factor = Factor::band;
};

/// For a band factor, or for LU. Collective.
CoarseSystem coarse_system(const MatrixFreeOperator<double> &matrix);

/// Every rank with unknowns factorises the whole matrix, and leaves out its `NullSpace`.
/// Collective.
template <typename Number>
std::unique_ptr<LinearMap<Number>> make_direct_solver(CoarseSystem system);

// These two are defined in deal_ii/, which knows of UMFPACK.

bool has_sparse_factor();

/// Returns what solves in place.
std::function<void(double *)> factorise_sparse(Index n, std::vector<MatrixEntry> entries);
} // namespace lobatto::internal
