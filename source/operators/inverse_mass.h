#pragma once

#include "operators/coefficients.h"
#include "operators/element_integral.h"

namespace lobatto::internal
{
/// For a discontinuous space. In the Lagrange basis on as many points as nodes, a cell's mass
/// matrix is a diagonal W. So its inverse is a mass matrix with the shape values S⁻ᵀ and the
/// weights W⁻¹.
///
/// A rule with more points lumps the matrix in the basis on Gauss's points, which keeps each cell's
/// mass. Calls are collective.
template <typename Number>
class CellwiseInverseMass
{
public:
  CellwiseInverseMass(std::shared_ptr<const FunctionSpace> space, const CoefficientSource &density);

  /// The two may be the same.
  void multiply(Number *dst, const Number *src) const;

  const std::shared_ptr<const FunctionSpace> space;

private:
  void find_weights(const Basis &lagrange, const std::vector<CoefficientEntry<Number>> &density);

  std::optional<PointArray<Number>> inverse_weights;
  Buffer<Number> unit_boxes;
  Launcher<ElementWork, Number> launcher;
};
} // namespace lobatto::internal
