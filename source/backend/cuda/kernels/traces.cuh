#pragma once

// A thread takes one line along each axis of a cell, or lifts to one. Threads do not cooperate.

#include "backend/cuda/kernels/lines.cuh"
#include "backend/portable/face_arguments.h"

namespace lobatto::internal
{
/// Between one component of a cell and the traces on its faces. A line is named by its nodes (a, b)
/// along the other axes, in ascending order.
template <typename Number, int dim, int n, int n_kinds>
class CellTraces
{
public:
  static constexpr int n_lines = power(n, dim - 1);

  LOBATTO_INLINE CellTraces(const TraceWork<Number> &work, const TraceEnds<Number> &ends,
                            const Size row, const Index component)
      : ends(ends), per_kind(work.layout.per_kind())
  {
    const CellSides &cell = work.cells[row];
    nodes = work.vector + (Size(cell.cell) * work.layout.n_components + component) * (n * n_lines);
    LOBATTO_UNROLL
    for (int face = 0; face < 2 * dim; ++face) {
      const FaceMap::Numbers numbers = cell.maps[face].numbers(n);
      sides[face] = {work.traces + work.layout.start(cell.slots[face], component) + numbers.first,
                     numbers.steps[0], numbers.steps[1], cell.slots[face] != work.empty_slot};
    }
  }

  /// Writes the traces at both ends of this line along each axis.
  LOBATTO_INLINE void take(const int a, const int b) const
  {
    // All loads come before the first store, which they could not pass.
    Number lines[dim][n];
    LOBATTO_UNROLL
    for (int d = 0; d < dim; ++d) {
      LOBATTO_UNROLL
      for (int k = 0; k < n; ++k)
        lines[d][k] = nodes[a * (d == 0 ? n : 1) + b * (d == 2 ? n : n * n) + k * power(n, d)];
    }
    LOBATTO_UNROLL
    for (int face = 0; face < 2 * dim; ++face) {
      LOBATTO_UNROLL
      for (int kind = 0; kind < n_kinds; ++kind) {
        Number sum = ends.weights[face % 2][kind][0] * lines[face / 2][0];
        LOBATTO_UNROLL
        for (int k = 1; k < n; ++k)
          sum += ends.weights[face % 2][kind][k] * lines[face / 2][k];
        if (sides[face].is_present)
          trace(face, kind, a, b) = sum;
      }
    }
  }

  /// Adds the transpose to this line along the last axis.
  LOBATTO_INLINE void lift(const int a, const int b) const
  {
    Number line[n];
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      line[k] = nodes[a + n * b + k * n_lines];
    LOBATTO_UNROLL
    for (int face = 0; face < 2 * dim; ++face) {
      const int d = face / 2;
      LOBATTO_UNROLL
      for (int kind = 0; kind < n_kinds; ++kind) {
        const Number *weights = ends.weights[face % 2][kind];
        LOBATTO_UNROLL
        for (int k = 0; k < n; ++k)
          line[k] += d == dim - 1 ? weights[k] * trace(face, kind, a, b)
                     : dim == 2   ? weights[a] * trace(face, kind, k, 0)
                                  : weights[d == 0 ? a : b] * trace(face, kind, d == 0 ? b : a, k);
      }
    }
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      nodes[a + n * b + k * n_lines] = line[k];
  }

private:
  struct Side
  {
    Number *first;
    int step_a, step_b;
    bool is_present;
  };

  LOBATTO_INLINE Number &trace(const int face, const int kind, const int a, const int b) const
  {
    return sides[face].first[kind * per_kind + a * sides[face].step_a + b * sides[face].step_b];
  }

  const TraceEnds<Number> &ends;
  int per_kind;
  Number *nodes;
  Side sides[2 * dim];
};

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
