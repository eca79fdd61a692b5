#pragma once

#include "backend/face_kernels.h"

namespace lobatto::internal
{
template <typename Number>
Launcher<ElementWork, Number> cpu_element_kernel(const ElementSpec &spec, const Fields &fields);

template <typename Number>
Launcher<KroneckerWork, Number> cpu_kronecker_kernel(const KroneckerSpec &spec, const Basis &basis);

template <typename Number>
Launcher<TransferWork, Number> cpu_transfer_kernel(const TransferSpec &spec, const Matrix &matrix);

template <typename Number>
Launcher<PenaltyWork, Number> cpu_penalty_kernel(const PenaltySpec &spec, const Basis &basis);

template <typename Number>
Launcher<TraceWork, Number> cpu_trace_kernel(const TraceSpec &spec, const Basis &basis);
} // namespace lobatto::internal
