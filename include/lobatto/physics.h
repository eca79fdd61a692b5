#pragma once

#include <lobatto/coefficient.h>

#include <map>
#include <utility>
#include <vector>

namespace lobatto
{
/// What an operator integrates: a point function, its coefficients, and Robin terms.
///
/// Scalar physics on a space of several components acts on each component alone.
class Physics
{
public:
  /// A point function of your own, compiled by the CMake function `lobatto_add_physics`. The
  /// entries of `coefficients`, one after the other, are its `point.coefficient[k]`.
  template <template <int, typename> class Function>
  static Physics custom(std::vector<Coefficient> coefficients = {})
  {
    return Physics(internal::point_function<Function>(), std::move(coefficients));
  }

  /// A copy with ∫ alpha u·v over the faces of this boundary id added. `alpha` is a scalar: a
  /// number, a function, or a value per material id or cell.
  Physics with_robin(dealii::types::boundary_id boundary, const Coefficient &alpha) const;

private:
  friend struct internal::Access;

  Physics(const internal::PointFunction &function, std::vector<Coefficient> coefficients);

  const internal::PointFunction *function;
  std::vector<Coefficient> coefficients;
  std::map<dealii::types::boundary_id, Coefficient> robin_terms;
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
} // namespace lobatto
