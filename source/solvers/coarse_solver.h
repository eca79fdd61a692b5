#pragma once

#include "operators/level_operator.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
/// A fixed symmetric approximation of the coarsest operator's inverse. Calls are collective.
template <typename Number>
class CoarseSolver
{
public:
  CoarseSolver() = default;
  CoarseSolver(const CoarseSolver &) = delete;
  CoarseSolver &operator=(const CoarseSolver &) = delete;
  virtual ~CoarseSolver() = default;

  virtual const char *name() const = 0;

  /// Whether `solve` only queues work on the device.
  virtual bool stays_on_device() const = 0;

  virtual void solve(Number *x, const Number *rhs) = 0;
};

/// Every rank with unknowns inverts the equilibrated matrix, and keeps its rows of the inverse on
/// the device. For a singular matrix that is a generalised inverse.
template <typename Number>
std::unique_ptr<CoarseSolver<Number>> make_dense_solver(LevelOperator<double> &matrix);

/// One V-cycle of Trilinos's smoothed aggregation, on the host.
template <typename Number>
std::unique_ptr<CoarseSolver<Number>> make_amg_solver(LevelOperator<double> &matrix);

void require_positive_diagonal_entry(double entry);

/// Consecutive global numbers for the owned positions in `selection`, in that order and rank by
/// rank. Returns them by position, ghosts included. Collective.
std::vector<GlobalIndex> number_globally(const Level &level, const std::vector<Index> &selection);
} // namespace lobatto::internal
