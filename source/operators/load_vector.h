#pragma once

#include "operators/coefficients.h"
#include "operators/matrix_free_operator.h"

#include <utility>
#include <vector>

namespace lobatto::internal
{
struct LoadData
{
  const CoefficientSource *source;
  BoundarySources fluxes;
  const Numbering::Inhomogeneities *inhomogeneities;
};

/// dst = Cᵀ (load - K inhomogeneities). Collective.
template <typename Number>
void compute_load_vector(MatrixFreeOperator<Number> &matrix, const LoadData &load, Number *dst);
} // namespace lobatto::internal
