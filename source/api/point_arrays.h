#pragma once

#include <lobatto/point_values.h>

#include "api/handles.h"
#include "mesh/point_array.h"

namespace lobatto::internal
{
/// Throws if the values are empty.
template <typename Number>
PointArray<Number> &array_of(const PointValues<Number> &values)
{
  require(Access::shared(values) != nullptr,
          "The PointValues are empty. Construct them from a Space.");
  return *Access::shared(values);
}
} // namespace lobatto::internal
