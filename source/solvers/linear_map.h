#pragma once

#include "backend/portable/update.h"
#include "setup/vector_layout.h"

#include <memory>

namespace lobatto::internal
{
/// What the solvers ask of a square matrix. Pointers are to the owned entries on the device, and
/// never overlap. All calls are collective.
template <typename Number>
class LinearMap
{
public:
  LinearMap() = default;
  LinearMap(const LinearMap &) = delete;
  LinearMap &operator=(const LinearMap &) = delete;
  virtual ~LinearMap() = default;

  virtual const std::shared_ptr<const VectorLayout> &layout() const = 0;

  /// Throws unless the map is linear and, as far as is known, symmetric. `user` names who asks.
  virtual void require_symmetric(const char *user) const = 0;

  /// dst = A x
  virtual void multiply(Number *dst, const Number *x) = 0;

  /// Hands each entry of A x to `update`.
  virtual void multiply_and_update(const Update<Number> &update, const Number *x) = 0;

  virtual void compute_diagonal(Number *diagonal) = 0;

  /// Pseudo-random, zero on constrained DoFs, and the same field on any number of ranks.
  virtual void fill_start_vector(Number *vector) = 0;
};
} // namespace lobatto::internal
