#pragma once

#include <lobatto/point_values.h>
#include <lobatto/vector.h>

namespace lobatto
{
namespace internal
{
template <typename Number>
class PointMap;
}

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

/// The physical gradient at each cell's points; entry `c * dim + d` is ∂u_c/∂x_d. The transpose of
/// the weighted gradient is the weak divergence, ∫ f · ∇v.
template <typename Number>
class Gradient : public FieldToPoints<Number>
{
public:
  explicit Gradient(const Space &space,
                    const typename FieldToPoints<Number>::AdditionalData &data = {})
      : FieldToPoints<Number>(space, true, data)
  {
  }
};

/// The value of each component at each cell's points. The transpose of the weighted values is their
/// integration, ∫ f v.
template <typename Number>
class Values : public FieldToPoints<Number>
{
public:
  explicit Values(const Space &space,
                  const typename FieldToPoints<Number>::AdditionalData &data = {})
      : FieldToPoints<Number>(space, false, data)
  {
  }
};
} // namespace lobatto
