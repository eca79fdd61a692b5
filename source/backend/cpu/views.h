#pragma once

#include "backend/cpu/simd.h"
#include "backend/point_function.h"

namespace lobatto::internal::LOBATTO_ISA
{
/// Runs a point function, which may be a view. Each view takes two arrays of its inner function's
/// channels from `spare`.
template <int dim, typename Number>
void run_point_function(const PointFunction &function, const PointBlock &block,
                        Pack<Number> *spare);
} // namespace lobatto::internal::LOBATTO_ISA
