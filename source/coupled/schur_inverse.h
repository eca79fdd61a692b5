#pragma once

#include "coupled/mass_inverse.h"

namespace lobatto::internal
{
/// Approximates the inverse of a saddle point's Schur complement S by that of a weighted mass
/// matrix M. The constant pressure is apart, since walls all round leave it little energy in S, or
/// none. Calls are collective.
template <typename Number>
class SchurInverse
{
public:
  /// Throws if the pair of elements is unstable, or the physics has no such M.
  SchurInverse(const FunctionSpace &whole, const Form<Number> &form,
               const std::shared_ptr<const FunctionSpace> &pressure);

  /// The pressure that is 1 at the free DoFs.
  const Number *constant() const { return ones.data(); }

  /// `image` is S times that.
  void measure_constant(const Number *image);

  /// Overwrites `residual`.
  void apply(Number *dst, Number *residual);

  // As in `AnyMultigrid`, on the pressure's part.
  bool has_null_space() const { return constant_mode == Mode::null; }
  void require_balance(const Number *load, double negligible) const;
  /// Returns what it was.
  double remove_net_flux(Number *residual) const;

  LevelSummary summary() const;

  /// About the viscosity over the domain's size, which makes a flux a force; or 1 if that is
  /// moderate.
  double row_weight = 1;

private:
  double dot(const Number *x, const Number *y) const;

  const FunctionSpace &space;
  /// M is S times this, roughly, and positive.
  double sign = -1;
  std::unique_ptr<MassInverse<Number>> inverse;
  Buffer<Number> ones, weights;
  /// Of the constant, in M and in `sign` S.
  double mass = 0, energy = 0;
  enum class Mode { regular, soft, null } constant_mode = Mode::regular;
};
} // namespace lobatto::internal
