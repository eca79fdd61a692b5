#pragma once

#include <lobatto/solver_options.h>

#include "backend/backend.h"
#include "solvers/scaled_tridiagonal.h"

#include <vector>

namespace lobatto::internal
{
/// The eigenvalues that `data` selects, ascending, to a few ε‖T‖ of `Number`.
template <typename Number>
std::vector<Number> selected_eigenvalues(Backend &backend, const ScaledTridiagonal &matrix,
                                         const BisectionData &data);
} // namespace lobatto::internal
