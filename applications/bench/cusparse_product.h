#pragma once

#include "timing.h"

#include <lobatto/csr_arrays.h>

#include <optional>

namespace bench
{
/// The seconds of y = A x by the fastest of cuSPARSE's algorithms, or nothing if cuSPARSE is not
/// installed or does not take the format. `x` and `y` are on the GPU that Lobatto used last.
template <typename Number>
std::optional<double> time_cusparse(const Stopwatch &stopwatch,
                                    const lobatto::CsrArrays<Number, int> &matrix, const Number *x,
                                    Number *y);
} // namespace bench
