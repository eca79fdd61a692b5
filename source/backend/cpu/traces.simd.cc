#include "backend/cpu/kernels.h"
#include "backend/portable/cell_traces.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
template <typename Number, int dim, int n, int n_kinds>
void run_traces(const CpuTraceKernel<Number> &kernel, const TraceWork<Number> &work)
{
  const TraceEnds<Number> ends = kernel.ends; // a copy that no store can alias
  for (Size row = 0; row < work.n_cells; ++row)
    for (Index c = 0; c < work.layout.n_components; ++c) {
      const CellTraces<Number, dim, n, n_kinds> traces(work, ends, row, c);
#pragma GCC unroll 1
      for (int line = 0; line < traces.n_lines; ++line)
        kernel.spec.lift ? traces.lift(line % n, line / n) : traces.take(line % n, line / n);
    }
}

template <typename Number, int dim, int n = 1>
void run_traces_in(const CpuTraceKernel<Number> &kernel, const TraceWork<Number> &work)
{
  if (kernel.spec.n_nodes == n)
    (kernel.spec.n_kinds == 2 ? run_traces<Number, dim, n, 2>
                              : run_traces<Number, dim, n, 1>)(kernel, work);
  else if constexpr (n < max_nodes_1d)
    run_traces_in<Number, dim, n + 1>(kernel, work);
}
} // namespace

template <typename Number>
void run(const CpuTraceKernel<Number> &kernel, const TraceWork<Number> &work, void * /*scratch*/)
{
  if (kernel.spec.dim == 3)
    run_traces_in<Number, 3>(kernel, work);
  else if (kernel.spec.dim == 2)
    run_traces_in<Number, 2>(kernel, work);
  else
    run_traces_in<Number, 1>(kernel, work);
}

template void run(const CpuTraceKernel<float> &, const TraceWork<float> &, void *);
template void run(const CpuTraceKernel<double> &, const TraceWork<double> &, void *);
} // namespace lobatto::internal::LOBATTO_ISA
