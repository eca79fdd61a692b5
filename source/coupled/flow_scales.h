#pragma once

// The scales of a flow, as integrals over its pressure's space. Calls are collective.

#include "operators/matrix_free_operator.h"

namespace lobatto::internal
{
/// The field that is 1 at the free DoFs.
template <typename Number>
Buffer<Number> constant_field(const FunctionSpace &space);

double domain_volume(const FunctionSpace &space);

/// A term γ div u div v for the preconditioner alone. It raises the viscosity that the pressure
/// sees until inertia no longer spoils its mass matrix.
struct Augmentation
{
  double gamma = 0;
  /// γ / (ν + γ). Adding the continuity equation to the momentum's makes that term, and adds this
  /// share to the pressure's force.
  double share = 0;
};

/// None where viscosity outweighs inertia.
template <typename Number>
Augmentation choose_augmentation(const MatrixFreeOperator<Number> &flow,
                                 const std::shared_ptr<const FunctionSpace> &pressure);
} // namespace lobatto::internal
