#pragma once

#include "solvers/chebyshev.h"

#include <functional>

namespace lobatto::internal
{
/// Throws if the options make no sense.
void require_valid(const ChebyshevData &options);

/// Chebyshev over the inverse diagonal, with an upper bound from Lanczos steps unless the options
/// give one, or `short_cut` their largest Ritz value. The matrix is symmetric and the options are
/// valid. Throws unless it is positive. Collective.
template <typename Number>
std::unique_ptr<ChebyshevSmoother<Number>>
make_jacobi_chebyshev(const std::shared_ptr<SystemMatrix<Number>> &matrix, Buffer<Number> diagonal,
                      const ChebyshevData &options,
                      const std::function<std::optional<double>()> &short_cut = nullptr);
} // namespace lobatto::internal
