// Between cells and the traces on their faces. Each lane has a cell.

#include "backend/cpu/kernels.h"
#include "backend/cpu/lanes.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
template <typename Number, int n_kinds>
class TraceLoop
{
  using Values = Pack<Number>;
  static constexpr Index lanes = Values::lanes;

public:
  TraceLoop(const CpuTraceKernel<Number> &kernel, const TraceWork<Number> &work, void *scratch)
      : kernel(kernel), work(work), layout(work.layout), n(kernel.spec.n_nodes),
        n_lines(layout.n_nodes), nodes(static_cast<Values *>(scratch)), ends(nodes + n * n_lines),
        spare(reinterpret_cast<Number *>(ends + n_lines * 2 * n_kinds))
  {
  }

  void run()
  {
    for (Size first = 0; first < work.n_cells; first += lanes) {
      cells = work.cells + first;
      n_lanes = lanes_in_use<Number>(first, work.n_cells);
      for (component = 0; component < layout.n_components; ++component) {
        const LaneRows<Number> rows(n_lanes, n * n_lines, [&](const Index lane) {
          return (Size(cells[lane].cell) * layout.n_components + component) * n * n_lines;
        });
        rows.gather(work.vector, nodes);
        for (int axis = 0; axis < kernel.spec.dim; ++axis) {
          if (first + Size(2) * lanes <= work.n_cells)
            prefetch_next(axis);
          kernel.spec.lift ? along<true>(axis) : along<false>(axis);
        }
        if (kernel.spec.lift)
          rows.scatter({0, work.vector, {}, {}}, nodes);
      }
    }
  }

private:
  /// The traces lie too scattered for the processor to foresee.
  LOBATTO_INLINE void prefetch_next(const int axis) const
  {
    for (Index lane = lanes; lane < 2 * lanes; ++lane)
      for (int face = 2 * axis; face < 2 * axis + 2; ++face) {
        const Number *trace = stored(cells[lane].slots[face]);
        for (Size i = 0; i < n_lines; i += 64 / sizeof(Number))
          for (Size kind = 0; kind < n_kinds; ++kind)
            __builtin_prefetch(trace + kind * layout.per_kind() + i);
      }
  }

  /// Of the first kind.
  LOBATTO_INLINE Number *stored(const Index slot) const
  {
    return work.traces + layout.start(slot, component);
  }

  template <bool lift>
  void along(const int axis) const
  {
    for (int side = 0; lift && side < 2; ++side)
      move<true>(2 * axis + side, ends + side * n_lines * n_kinds);
    contract_lines<lift>(power(int(n), axis));
    for (int side = 0; !lift && side < 2; ++side)
      move<false>(2 * axis + side, ends + side * n_lines * n_kinds);
  }

  /// Short lines have loops of their own, which keep the weights in registers.
  template <bool lift, int fixed = 7>
  void contract_lines(const Size stride) const
  {
    if constexpr (fixed > 0)
      if (n != fixed)
        return contract_lines<lift, (fixed > 2 ? fixed - 1 : 0)>(stride);
    const Size length = fixed > 0 ? fixed : n, count = n_lines;
    Values weights[2 * n_kinds][fixed > 0 ? fixed : max_nodes_1d];
    for (int end = 0; end < 2 * n_kinds; ++end)
      for (Size k = 0; k < length; ++k)
        weights[end][k] = kernel.ends.weights[end / n_kinds][end % n_kinds][k];
    Values *const all_nodes = nodes, *const all_ends = ends;
    for (Size start = 0; start < count; start += stride)
      for (Size i = 0; i < stride; ++i) {
        Values *line = all_nodes + start * length + i, *at_ends = all_ends + start + i;
        Values sums[2 * n_kinds];
#pragma GCC unroll 4
        for (int end = 0; end < 2 * n_kinds; ++end)
          sums[end] = lift ? at_ends[end * count] : 0;
#pragma GCC unroll 7
        for (Size k = 0; k < length; ++k) {
          Values value = line[k * stride];
#pragma GCC unroll 4
          for (int end = 0; end < 2 * n_kinds; ++end)
            (lift ? value : sums[end]) += weights[end][k] * (lift ? sums[end] : value);
          if constexpr (lift)
            line[k * stride] = value;
        }
#pragma GCC unroll 4
        for (int end = 0; end < (lift ? 0 : 2 * n_kinds); ++end)
          at_ends[end * count] = sums[end];
      }
  }

  /// Reads or writes each lane's traces on a face. Those that are turned or left out go through
  /// `spare`.
  template <bool read>
  void move(const int face, Values *traces) const
  {
    Number *rows[lanes];
    Size steps[lanes];
    Index turned[lanes], n_turned = 0;
    for (Index lane = 0; lane < lanes; ++lane) {
      const Index slot = lane < n_lanes ? cells[lane].slots[face] : work.empty_slot;
      const bool is_turned = slot != work.empty_slot && !cells[lane].maps[face].is_identity();
      const bool in_place = !is_turned && (read || slot != work.empty_slot);
      rows[lane] = in_place ? stored(slot) : spare + lane * n_lines;
      steps[lane] = in_place ? layout.per_kind() : 0;
      if (is_turned)
        turned[n_turned++] = lane;
    }
    for (Size kind = 0; kind < n_kinds; ++kind) {
      if constexpr (!read)
        write_rows(rows, lanes, n_lines, traces + kind * n_lines);
      for (Index k = 0; k < n_turned; ++k)
        reorder<read>(turned[k], face, kind);
      if constexpr (read)
        read_rows<Number>(rows, n_lines, traces + kind * n_lines);
      for (Index lane = 0; lane < lanes; ++lane)
        rows[lane] += steps[lane];
    }
  }

  template <bool read>
  void reorder(const Index lane, const int face, const Size kind) const
  {
    const FaceMap::Numbers numbers = cells[lane].maps[face].numbers(int(n));
    Number *turned = stored(cells[lane].slots[face]) + kind * layout.per_kind() + numbers.first;
    Number *plain = spare + lane * n_lines;
    for (int b = 0; b * n < n_lines; ++b)
      for (int a = 0; a < int(n); ++a, ++plain) {
        Number &entry = turned[a * numbers.steps[0] + b * numbers.steps[1]];
        (read ? *plain : entry) = read ? entry : *plain;
      }
  }

  const CpuTraceKernel<Number> &kernel;
  const TraceWork<Number> &work;
  TraceLayout layout;
  Size n, n_lines;
  /// `ends` is [side][kind][line], and `spare` [lane][line].
  Values *nodes, *ends;
  Number *spare;
  const CellSides *cells = nullptr;
  Index n_lanes = 0, component = 0;
};
} // namespace

template <typename Number>
void run(const CpuTraceKernel<Number> &kernel, const TraceWork<Number> &work, void *scratch)
{
  if (kernel.spec.n_kinds == 2)
    TraceLoop<Number, 2>(kernel, work, scratch).run();
  else
    TraceLoop<Number, 1>(kernel, work, scratch).run();
}

template void run(const CpuTraceKernel<float> &, const TraceWork<float> &, void *);
template void run(const CpuTraceKernel<double> &, const TraceWork<double> &, void *);
} // namespace lobatto::internal::LOBATTO_ISA
