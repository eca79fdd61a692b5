#pragma once

// From physics to its terms on the faces of a discontinuous space.

#include "operators/physics_form.h"

namespace lobatto::internal
{
/// Throws if physics and space do not agree on whether there are such terms.
void require_fluxes_fit(const PhysicsData &physics, const FunctionSpace &space);

/// `cells` is the physics' term there. Collective.
template <typename Number>
Fluxes<Number> evaluate_fluxes(const PhysicsData &physics, const FunctionSpace &space,
                               const CellIntegrand<Number> &cells);

/// Integrands whose products with zero are the load of these values, on ids that `fluxes` imposes
/// weakly. Collective.
template <typename Number>
std::vector<FaceIntegrand<Number>> load_of_values(const Fluxes<Number> &fluxes,
                                                  const FunctionSpace &space,
                                                  const BoundarySources &values);

/// The same terms in another precision. Not collective.
template <typename Number, typename Other>
Fluxes<Number> convert_fluxes(const Fluxes<Other> &fluxes);
} // namespace lobatto::internal
