#pragma once

#include "operators/matrix_free_operator.h"

#include <lobatto/solver_options.h>

#include <string>

namespace lobatto::internal
{
/// Sentences on what is known to slow the cycle with these `levels` on `matrix`, each with its
/// remedy. Empty if nothing is. Collective.
template <typename Number>
std::string diagnose(const MatrixFreeOperator<Number> &matrix,
                     const std::vector<LevelSummary> &levels);
} // namespace lobatto::internal
