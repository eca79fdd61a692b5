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

/// dst += Cᵀ load
template <typename Number>
void add_load(const FunctionSpace &space, const CoefficientSource &source,
              const BoundarySources &fluxes, Number *dst);
} // namespace lobatto::internal
