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
  /// By boundary id.
  std::vector<std::pair<unsigned int, const CoefficientSource *>> fluxes;
  Numbering::Inhomogeneities inhomogeneities;
};

/// dst = Cᵀ (load - K inhomogeneities). Collective.
template <typename Number>
void compute_load_vector(MatrixFreeOperator<Number> &matrix, const LoadData &load, Number *dst);
} // namespace lobatto::internal
