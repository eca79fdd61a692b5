#pragma once

#include "backend/element_kernels.h"

namespace lobatto::internal
{
template <typename Number>
Launcher<ElementWork, Number> cpu_element_kernel(const ElementSpec &spec, const Fields &fields);

template <typename Number>
Launcher<KroneckerWork, Number> cpu_kronecker_kernel(const KroneckerSpec &spec, const Basis &basis);

template <typename Number>
Launcher<TransferWork, Number> cpu_transfer_kernel(const TransferSpec &spec, const Matrix &matrix);
} // namespace lobatto::internal
