#pragma once

#include "algebra/linear_map.h"

#include <vector>

namespace lobatto::internal
{
/// The Ritz values of preconditioner · matrix, ascending, after at most `n_steps` Lanczos steps
/// from the residual `start`. Fewer if the Krylov space is exhausted; none if `start` is zero.
/// Throws if the preconditioner is not positive or a number is not finite. Collective.
template <typename Number>
std::vector<double> ritz_values(LinearMap<Number> &matrix, LinearMap<Number> &preconditioner,
                                const Number *start, unsigned int n_steps);
} // namespace lobatto::internal
