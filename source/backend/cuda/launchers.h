#pragma once

#include "backend/cuda/gpu.h"
#include "backend/face_kernels.h"

namespace lobatto::internal
{
template <typename Number>
Launcher<ElementWork, Number> gpu_element_kernel(Gpu &gpu, const ElementSpec &spec,
                                                 const Fields &fields);

template <typename Number>
int gpu_block_side(const Gpu &gpu, ElementSpec spec, const Basis &basis);

template <typename Number>
bool gpu_holds_brick(const Gpu &gpu, const KroneckerSpec &spec, const Basis &basis);

template <typename Number>
Launcher<KroneckerWork, Number> gpu_kronecker_kernel(Gpu &gpu, const KroneckerSpec &spec,
                                                     const Basis &basis);

template <typename Number>
Launcher<TransferWork, Number> gpu_transfer_kernel(Gpu &gpu, const TransferSpec &spec,
                                                   const Matrix &matrix);

template <typename Number>
Launcher<PenaltyWork, Number> gpu_penalty_kernel(Gpu &gpu, const PenaltySpec &spec,
                                                 const Basis &basis);

template <typename Number>
Launcher<TraceWork, Number> gpu_trace_kernel(Gpu &gpu, const TraceSpec &spec, const Basis &basis);
} // namespace lobatto::internal
