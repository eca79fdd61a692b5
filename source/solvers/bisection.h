#pragma once

#include "backend/backend.h"

#include <vector>

namespace lobatto::internal
{
/// The eigenvalues of a symmetric tridiagonal matrix, ascending, to a few ε‖T‖.
template <typename Number>
std::vector<Number> all_eigenvalues(Backend &backend, const std::vector<Number> &diagonal,
                                    const std::vector<Number> &off_diagonal);
} // namespace lobatto::internal
