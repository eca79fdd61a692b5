#pragma once

#include "operators/boundary_integrands.h"
#include "operators/matrix_free_operator.h"

namespace lobatto::internal
{
// Both are collective.

/// dst = -Cᵀ K inhomogeneities
template <typename Number>
void lift(MatrixFreeOperator<Number> &matrix, const DeviceInhomogeneities &inhomogeneities,
          Number *dst);

/// dst += Cᵀ load. Where the matrix imposes values weakly, these are its data.
template <typename Number>
void add_load(const MatrixFreeOperator<Number> &matrix, const CoefficientSource &source,
              const BoundarySources &data, Number *dst);
} // namespace lobatto::internal
