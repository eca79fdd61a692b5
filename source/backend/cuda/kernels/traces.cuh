#pragma once

// A thread takes one line along each axis of a cell, or lifts to one. Threads do not cooperate.

#include "backend/cuda/kernels/lines.cuh"
#include "backend/portable/cell_traces.h"

namespace lobatto::internal
{
template <typename Number, int dim, int n, int n_kinds, bool lift>
__global__ void __launch_bounds__(trace_block_size)
    trace_kernel(LOBATTO_ARGUMENTS TraceArguments<Number> arguments)
{
  using Traces = CellTraces<Number, dim, n, n_kinds>;
  const EarlyStart start;
  const TraceWork<Number> &work = arguments.work;
  const Index thread = blockIdx.x * trace_block_size + threadIdx.x;
  const Index list = thread / Traces::n_lines, line = thread % Traces::n_lines;
  const Index row = list / work.layout.n_components;
  if (row >= work.n_cells)
    return;
  const Traces traces(work, arguments.ends, row, list - row * work.layout.n_components);
  if constexpr (lift)
    traces.lift(line % n, line / n);
  else
    traces.take(line % n, line / n);
}
} // namespace lobatto::internal
