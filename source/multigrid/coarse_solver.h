#pragma once

// Fixed symmetric approximations of the coarsest operator's inverse, which leave out its
// `NullSpace`. Making them is collective.

#include "base/fail.h"
#include "operators/matrix_free_operator.h"

#include <memory>

namespace lobatto::internal
{
/// Every rank with unknowns factorises the matrix as a band. The CPU substitutes; a GPU, where
/// that would be serial, keeps its rows of the inverse. On one rank, a solve only queues work.
template <typename Number>
std::unique_ptr<LinearMap<Number>> make_dense_solver(const MatrixFreeOperator<double> &matrix);

/// One V-cycle of smoothed aggregation, on the host. It is defined in trilinos/, which needs
/// deal.II's headers.
template <typename Number>
std::unique_ptr<LinearMap<Number>> make_amg_solver(const MatrixFreeOperator<double> &matrix);

inline void require_positive_diagonal_entry(const double entry)
{
  require(entry > 0,
          "The operator is not positive definite: on the coarsest level it has the diagonal entry ",
          entry, ".");
}
} // namespace lobatto::internal
