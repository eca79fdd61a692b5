#pragma once

#include "operators/boundary_integrands.h"

#include <map>
#include <vector>

namespace lobatto::internal
{
/// What a `Physics` holds.
struct PhysicsData
{
  const PointFunction *function;
  std::vector<SharedSource> coefficients = {};
  SharedSource state = nullptr;
  double time = 0;

  /// The term on the cells is the derivative of `function`, at a field that has these values and
  /// gradients, as far as it reads them.
  bool is_jacobian = false;
  SharedSource field_values = nullptr, field_gradients = nullptr;

  /// The factor of the streamline diffusion that is added on the cells.
  double streamline_factor = 0;

  /// By boundary id.
  std::map<unsigned int, SharedSource> robin_coefficients = {};
  std::vector<BoundaryPhysics> boundary = {};

  // For a discontinuous space.
  std::vector<BoundaryPhysics> faces = {};
  std::set<unsigned int> dirichlet_ids = {};
  double penalty_factor = 1;

  /// Without streamline diffusion.
  const PointFunction &on_cells() const { return is_jacobian ? *function->derivative : *function; }
};

/// Throws unless the physics fits the space.
void require_fit(const PhysicsData &physics, const FunctionSpace &space);

/// Throws if it does not. Collective.
template <typename Number>
Form<Number> evaluate_physics(const PhysicsData &physics, const FunctionSpace &space);
} // namespace lobatto::internal
