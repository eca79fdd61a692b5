#pragma once

#include <lobatto/coefficient.h>

#include <memory>
#include <vector>

namespace lobatto
{
/// What an operator integrates: a point function, its coefficients, and terms on the boundary.
///
/// Scalar physics on a space of several components acts on each component alone. On a
/// discontinuous space, `Laplace` and `Helmholtz` are the symmetric interior penalty method, and
/// `ConvectionDiffusion` adds the upwind flux to that.
class Physics
{
public:
  /// A point function of your own, compiled by the CMake function `lobatto_add_physics`. The
  /// entries of `coefficients`, one after the other, are its `point.coefficient[k]`.
  template <template <int, typename> class Function>
  static Physics custom(const std::vector<Coefficient> &coefficients = {})
  {
    return Physics(internal::point_function<Function>(), coefficients);
  }

  /// A copy with ∫ alpha u·v over the faces of this boundary id added. `alpha` is a scalar: a
  /// number, a function, or a value per material id or cell.
  Physics with_robin(dealii::types::boundary_id boundary, const Coefficient &alpha) const;

  /// A copy with a point function of your own, which declares `on_boundary`, added on the faces of
  /// this id. It replaces the same function there.
  template <template <int, typename> class Function>
  Physics with_boundary(const dealii::types::boundary_id boundary,
                        const std::vector<Coefficient> &coefficients = {}) const
  {
    return with_boundary(boundary, internal::point_function<Function>(), coefficients);
  }

  // These three are for a discontinuous space.

  /// A copy that imposes values weakly on this boundary: its terms on faces hold there too, with
  /// the values as the outside. They are zero, unless `Load::boundary_fluxes` has them.
  Physics with_dirichlet(dealii::types::boundary_id boundary) const;

  /// A copy with a point function of your own, which declares `on_faces`, added on all inner and
  /// periodic faces. It replaces the same function there.
  template <template <int, typename> class Function>
  Physics with_faces(const std::vector<Coefficient> &coefficients = {}) const
  {
    return with_faces(internal::point_function<Function>(), coefficients);
  }

  /// A copy whose interior penalty is `factor` times the default.
  Physics with_penalty_factor(double factor) const;

  /// A copy with ∫ τ (b·∇u) (b·∇v) added for the wind b of linear physics, where convection
  /// outweighs diffusion within a cell. It stops oscillations there, at the price of first order.
  /// With the `factor` 1 it is exact at the nodes in 1D, for degree 1.
  Physics with_streamline_diffusion(double factor = 1) const;

  /// A copy whose point functions see this `point.time`, which is 0 otherwise.
  Physics at_time(double time) const;

  /// A copy whose point function sees these `point.state`s. Like a coefficient, they are read when
  /// an operator is built or updated.
  template <typename Number>
  Physics with_state(const PointValues<Number> &state) const
  {
    return with_state_from(state);
  }

  /// The linear physics that is the derivative of this one at the whole `field`, which is read now.
  /// Terms that are linear already stay as they are. Collective.
  template <typename Number>
  Physics jacobian_at(const Space &space, const Vector<Number> &field) const;

private:
  friend struct internal::Access;

  Physics(const internal::PointFunction &function, const std::vector<Coefficient> &coefficients);
  explicit Physics(internal::PhysicsData data);

  Physics with_boundary(dealii::types::boundary_id boundary,
                        const internal::PointFunction &function,
                        const std::vector<Coefficient> &coefficients) const;
  Physics with_faces(const internal::PointFunction &function,
                     const std::vector<Coefficient> &coefficients) const;
  Physics with_state_from(const Coefficient &state) const;

  std::shared_ptr<const internal::PhysicsData> shared;
};

/// ∫ a ∇u·∇v, where `a` is a scalar or a tensor of rank 2.
class Laplace : public Physics
{
public:
  explicit Laplace(const Coefficient &a = 1.);
};

/// ∫ c u v
class Mass : public Physics
{
public:
  explicit Mass(const Coefficient &c = 1.);
};

/// ∫ a ∇u·∇v + c u v, where `a` is a scalar or a tensor of rank 2.
class Helmholtz : public Physics
{
public:
  Helmholtz(const Coefficient &a, const Coefficient &c);
};

/// ∫ lambda div u div v + 2 mu ε(u) : ε(v), on a space of `dim` components.
class Elasticity : public Physics
{
public:
  Elasticity(const Coefficient &lambda, const Coefficient &mu);
};

/// ∫ 2 viscosity ε(u) : ε(v) - p div v - q div u. The first `dim` components are u, and the last is
/// p.
class Stokes : public Physics
{
public:
  explicit Stokes(const Coefficient &viscosity = 1.);
};

/// `Stokes(mu)` - ∫ p q / lambda: elasticity that does not lock, with p = -lambda div u.
class MixedElasticity : public Physics
{
public:
  MixedElasticity(const Coefficient &lambda, const Coefficient &mu);
};

/// ∫ a ∇u·∇v + (b·∇u) v, where `a` is a scalar and `b` a vector. It is not stabilised.
class ConvectionDiffusion : public Physics
{
public:
  ConvectionDiffusion(const Coefficient &a, const Coefficient &b);
};
} // namespace lobatto
