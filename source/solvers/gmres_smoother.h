#pragma once

#include "algebra/linear_map.h"
#include "solvers/smoother.h"

#include <memory>

namespace lobatto::internal
{
/// `n_steps` of GMRES over `inner`, restarted after every fourth. It is no linear map, so the
/// solver outside must be flexible. Collective.
template <typename Number>
std::unique_ptr<Smoother<Number>> make_gmres_smoother(std::shared_ptr<LinearMap<Number>> matrix,
                                                      std::unique_ptr<LinearMap<Number>> inner,
                                                      unsigned int n_steps);

/// The same over the inverse of `diagonal`, whose entries may have either sign.
template <typename Number>
std::unique_ptr<Smoother<Number>> make_jacobi_gmres(std::shared_ptr<LinearMap<Number>> matrix,
                                                    Buffer<Number> diagonal, unsigned int n_steps);
} // namespace lobatto::internal
