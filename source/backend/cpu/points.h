#pragma once

#include "backend/cpu/kernels.h"
#include "backend/cpu/simd.h"

namespace lobatto::internal::LOBATTO_ISA
{
/// Applies geometry and point function to `channels`, [component][value, then gradient][point], of
/// the elements from `first_element`. `component` picks the coefficients of scalar physics. The
/// results are ready to integrate, or for the task `to_points` ready to store.
template <typename Number>
void apply_at_points(const CpuElementKernel<Number> &kernel, const ElementWork<Number> &work,
                     Size first_element, Index component, Pack<Number> *channels);
} // namespace lobatto::internal::LOBATTO_ISA
