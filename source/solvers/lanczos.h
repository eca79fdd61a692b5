#pragma once

#include "setup/vector_layout.h"

#include <functional>
#include <memory>
#include <vector>

namespace lobatto::internal
{
/// Takes (dst, src): owned entries on the device.
template <typename Number>
using Apply = std::function<void(Number *, const Number *)>;

/// The Ritz values of preconditioner · matrix, ascending, after at most `n_steps` Lanczos steps
/// from the residual `start`. Fewer if the Krylov space is exhausted; none if `start` is zero.
/// Throws if the preconditioner is not positive or a number is not finite. Collective.
template <typename Number>
std::vector<double> ritz_values(const std::shared_ptr<const VectorLayout> &layout,
                                const Apply<Number> &matrix, const Apply<Number> &preconditioner,
                                const Number *start, unsigned int n_steps);
} // namespace lobatto::internal
