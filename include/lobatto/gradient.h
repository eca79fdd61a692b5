#pragma once

#include <lobatto/field_to_points.h>
#include <lobatto/values.h> // programs may expect `Values` from this header

namespace lobatto
{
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
} // namespace lobatto
