#pragma once

#include "algebra/vector_layout.h"
#include "backend/portable/update.h"

#include <optional>

namespace lobatto::internal
{
/// A matrix, or an approximation of its inverse. Pointers are to the owned entries on the device,
/// and never overlap. All calls are collective.
template <typename Number>
class LinearMap
{
public:
  LinearMap(Layout range, Layout domain) : range(std::move(range)), domain(std::move(domain)) {}
  LinearMap(const LinearMap &) = delete;
  LinearMap &operator=(const LinearMap &) = delete;
  virtual ~LinearMap() = default;

  /// dst = A x
  virtual void multiply(Number *dst, const Number *x) = 0;

  /// Hands each entry of A x to `update`, for a square map. Unless a map does that as it
  /// multiplies, it takes a second pass.
  virtual void multiply_and_update(const Update<Number> &update, const Number *x);

  const Layout range, domain;

private:
  std::optional<Buffer<Number>> product;
};

/// What the set-up of a smoother asks of a matrix.
template <typename Number>
class SystemMatrix : public LinearMap<Number>
{
public:
  using LinearMap<Number>::LinearMap;

  /// Throws unless the map is linear and, as far as is known, symmetric. `user` names who asks.
  virtual void require_symmetric(const char *user) const = 0;

  virtual void compute_diagonal(Number *diagonal) = 0;

  Buffer<Number> diagonal()
  {
    Buffer<Number> entries = this->range->template allocate<Number>();
    compute_diagonal(entries.data());
    return entries;
  }

  /// Pseudo-random, zero on constrained DoFs, and the same field on any number of ranks.
  virtual void fill_start_vector(Number *vector) = 0;
};

template <typename Number>
class DiagonalMap final : public LinearMap<Number>
{
public:
  DiagonalMap(const Layout &layout, Buffer<Number> entries)
      : LinearMap<Number>(layout, layout), entries(std::move(entries))
  {
  }

  void multiply(Number *dst, const Number *x) override;

  const Buffer<Number> entries;
  /// For Chebyshev: they invert the diagonal of its matrix, which will not change.
  bool is_jacobi = false;
};

/// diag(after) · core · diag(before). An iteration can fold the two diagonals into passes that it
/// makes anyway.
template <typename Number>
class ScaledMap : public LinearMap<Number>
{
public:
  explicit ScaledMap(const Layout &layout) : LinearMap<Number>(layout, layout) {}

  /// May overwrite `x`. Returns where the result is.
  virtual const Number *multiply_core(Number *x) = 0;

  void multiply(Number *dst, const Number *x) final;

  /// `after` is null for ones.
  const Number *before = nullptr, *after = nullptr;
};
} // namespace lobatto::internal
