#pragma once

// From a user's terms on the boundary to numbers at the points of its faces. The host holds these,
// as they are few. Calls are collective, and throw if no rank has a face with one of the ids.

#include "operators/coefficients.h"

#include <utility>
#include <vector>

namespace lobatto::internal
{
/// By boundary id.
using BoundarySources = std::vector<std::pair<unsigned int, const CoefficientSource *>>;

/// For a function whose one coefficient is a factor: adds the faces with these ids. A scalar fills
/// all of `integrand.n_entries`. Other data has an entry for each component of the space.
void evaluate_on_boundary(const BoundarySources &sources, const FunctionSpace &space,
                          BoundaryIntegrand &integrand);

/// Throws unless some rank has a face with it, or it is that of cells with no element.
void require_boundary_id(const FunctionSpace &space, unsigned int id);

/// A copy of a user's vector.
struct StoredField
{
  std::shared_ptr<const FunctionSpace> space;
  Buffer<double> values;
};

/// A user's point function on the faces of one id, or with no meaning in `id` on the inner ones.
struct BoundaryPhysics
{
  unsigned int id;
  const PointFunction *function;
  std::vector<SharedSource> coefficients;
  /// If it is set, the term is the function's derivative there.
  std::shared_ptr<const StoredField> field = nullptr;
};

/// For the first so many components.
BoundaryIntegrand evaluate_on_boundary(const BoundaryPhysics &physics, const FunctionSpace &space,
                                       Index n_components);
} // namespace lobatto::internal
