#pragma once

#include <lobatto/field_to_points.h>

namespace lobatto
{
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
