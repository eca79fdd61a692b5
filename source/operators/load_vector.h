#pragma once

#include "operators/coefficients.h"
#include "operators/level_operator.h"

#include <utility>
#include <vector>

namespace lobatto::internal
{
struct LoadData
{
  const CoefficientSource *source;
  /// By boundary id.
  std::vector<std::pair<unsigned int, const CoefficientSource *>> fluxes;
  /// As in `UserMesh`.
  std::vector<std::pair<Index, double>> inhomogeneities;
};

/// dst = Cᵀ (load - K inhomogeneities). Collective.
template <typename Number>
void compute_load_vector(LevelOperator<Number> &matrix, const LoadData &load, Number *dst);

/// Throws unless some rank has a face with this boundary id. Collective.
void require_boundary_id(const Level &level, unsigned int boundary_id);
} // namespace lobatto::internal
