#pragma once

#include <lobatto/coefficient.h>

#include <memory>

namespace lobatto
{
/// The inverse of `Mass(density)` on a discontinuous space, cell by cell.
///
/// It is exact if the quadrature has degree + 1 points, and on parallelepipeds with a constant
/// density. Otherwise it is as accurate as the element, and keeps each cell's mass. Calls are
/// collective.
template <typename Number>
class InverseMass
{
public:
  explicit InverseMass(const Space &space, const Coefficient &density = 1.);

  /// The two may be the same vector.
  void vmult(Vector<Number> &dst, const Vector<Number> &src) const;
  void Tvmult(Vector<Number> &dst, const Vector<Number> &src) const { vmult(dst, src); }

private:
  std::shared_ptr<const internal::CellwiseInverseMass<Number>> shared;
};
} // namespace lobatto
