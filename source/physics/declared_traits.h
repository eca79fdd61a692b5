#pragma once

#include "backend/point_function.h"

namespace lobatto::internal
{
/// Throws if the function is not what its optional traits declare. Fast paths never call it, so a
/// false claim would go unnoticed.
void require_true_traits(const PointFunction &function, int dim);
} // namespace lobatto::internal
