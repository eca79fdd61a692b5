#pragma once

#include <lobatto/point_values.h>
#include <lobatto/vector.h>

namespace lobatto
{
/// A linear map from a field to numbers at the quadrature points: see `Gradient` and `Values`.
template <typename Number>
class FieldToPoints
{
public:
  struct AdditionalData
  {
    /// Multiply by the quadrature weight and the Jacobian determinant.
    bool weighted = true;
  };

  /// Reads the whole field as it is stored, constrained entries included. Sizes `dst` if it is
  /// empty. Collective.
  void vmult(PointValues<Number> &dst, const Vector<Number> &src) const;

  /// The exact transpose of `vmult`. It applies no constraints. Collective.
  void Tvmult(Vector<Number> &dst, const PointValues<Number> &src) const;

protected:
  FieldToPoints(const Space &space, bool gradient, const AdditionalData &data);

private:
  Space space;
  std::shared_ptr<internal::PointMap<Number>> map;
};
} // namespace lobatto
