#pragma once

#include "base/phases.h"
#include "operators/matrix_free_operator.h"
#include "solvers/cg_passes.h"

#include <lobatto/solver_options.h>

#include <string>

namespace lobatto::internal
{
/// What a `Multigrid` is a handle to. Pointers are to the owned entries on the device. Calls are
/// collective.
template <typename Number>
class AnyMultigrid
{
public:
  explicit AnyMultigrid(std::shared_ptr<MatrixFreeOperator<Number>> matrix)
      : matrix(std::move(matrix))
  {
  }
  AnyMultigrid(const AnyMultigrid &) = delete;
  AnyMultigrid &operator=(const AnyMultigrid &) = delete;
  virtual ~AnyMultigrid() = default;

  /// For the matrix as it is now. If that fails, the object still serves.
  virtual void update() = 0;

  virtual void apply(Number *dst, const Number *src) = 0;
  virtual std::vector<LevelSummary> summary(bool measure_time) = 0;
  virtual std::string diagnosis() = 0;

  /// Null unless it can join CG's passes with its own.
  virtual CgPasses<Number> *cg_passes() { return nullptr; }

  // An enclosed flow has a solution only if the load's net flux is zero. Otherwise these do
  // nothing.

  /// Throws if that flux is more than an error of interpolation, and leaves more than a
  /// `negligible` residual.
  virtual void require_balance(const Number * /*load*/, double /*negligible*/) {}
  /// Takes it away.
  virtual void balance(Number * /*residual*/) {}

  /// Multiplies the pressure's rows by a power of two, or divides them, where they differ so much
  /// from the velocity's that a norm would see only one of the two. Returns whether they do.
  virtual bool weigh(Number * /*residual*/, bool /*undo*/) { return false; }

  const std::shared_ptr<MatrixFreeOperator<Number>> matrix;
  /// Whether it is a fixed, symmetric map.
  bool suits_cg = true;
  /// Of the construction, or of the last update.
  PhaseSeconds seconds{};
};
} // namespace lobatto::internal
