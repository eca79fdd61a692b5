#pragma once

#include "operators/coefficients.h"

#include <utility>
#include <vector>

namespace lobatto::internal
{
/// What a `Physics` holds.
struct PhysicsData
{
  const PointFunction *function;
  std::vector<const CoefficientSource *> coefficients = {};
  BoundarySources robin_coefficients = {};
};

/// Throws unless the physics fits the space. Collective.
template <typename Number>
Form<Number> evaluate_physics(const PhysicsData &physics, const FunctionSpace &space);
} // namespace lobatto::internal
