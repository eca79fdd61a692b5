#pragma once

#include "multigrid/any_multigrid.h"

namespace lobatto::internal
{
/// One hierarchy if it serves. Otherwise each field gets its own: block diagonal, or upper block
/// triangular for a saddle point. Collective.
template <typename Number>
std::shared_ptr<AnyMultigrid<Number>>
make_multigrid(std::shared_ptr<MatrixFreeOperator<Number>> matrix, const MultigridData &options);
} // namespace lobatto::internal
