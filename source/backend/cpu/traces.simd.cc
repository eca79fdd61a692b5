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
      : kernel(kernel), work(work), n(kernel.spec.n_nodes), n_lines(work.layout.n_nodes),
        nodes(static_cast<Values *>(scratch)), ends(nodes + n * n_lines),
        spare(reinterpret_cast<Number *>(ends + n_lines * 2 * n_kinds))
  {
  }

  void run()
  {
    for (Size first = 0; first < work.n_cells; first += lanes) {
      cells = work.cells + first;
      n_lanes = lanes_in_use<Number>(first, work.n_cells);
      for (component = 0; component < work.layout.n_components; ++component) {
        const LaneRows<Number> rows(n_lanes, n * n_lines, [&](const Index lane) {
          return (Size(cells[lane].cell) * work.layout.n_components + component) * n * n_lines;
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
      for (int end = 0; end < 2 * n_kinds; ++end) {
        const Number *trace = stored(lane, 2 * axis + end / n_kinds, end % n_kinds);
        for (Size i = 0; i < n_lines; i += 64 / sizeof(Number))
          __builtin_prefetch(trace + i);
      }
  }

  LOBATTO_INLINE Number *stored(const Index lane, const int face, const int kind) const
  {
    return work.traces + work.layout.start(cells[lane].slots[face], component, kind);
  }

  template <bool lift>
  void along(const int axis) const
  {
    for (int end = 0; lift && end < 2 * n_kinds; ++end)
      move<true>(2 * axis + end / n_kinds, end % n_kinds, ends + end * n_lines);
    const Size inner = power(int(n), axis);
    for (Size start = 0; start < n_lines; start += inner)
      for (Size i = 0; i < inner; ++i)
        contract<lift>(nodes + start * n + i, inner, ends + start + i);
    for (int end = 0; !lift && end < 2 * n_kinds; ++end)
      move<false>(2 * axis + end / n_kinds, end % n_kinds, ends + end * n_lines);
  }

  template <bool lift>
  LOBATTO_INLINE void contract(Values *line, const Size stride, Values *at_ends) const
  {
    Values sums[2 * n_kinds];
    for (int end = 0; end < 2 * n_kinds; ++end)
      sums[end] = lift ? at_ends[end * n_lines] : 0;
    for (Size k = 0; k < n; ++k) {
      Values value = line[k * stride];
      for (int end = 0; end < 2 * n_kinds; ++end)
        (lift ? value : sums[end]) += Values(kernel.ends.weights[end / n_kinds][end % n_kinds][k]) *
                                      (lift ? sums[end] : value);
      if constexpr (lift)
        line[k * stride] = value;
    }
    for (int end = 0; !lift && end < 2 * n_kinds; ++end)
      at_ends[end * n_lines] = sums[end];
  }

  /// Reads or writes one trace of each lane. Those that are turned or left out go through `spare`.
  template <bool read>
  void move(const int face, const int kind, Values *trace) const
  {
    const auto is_stored = [&](const Index lane) {
      return lane < n_lanes && cells[lane].slots[face] != work.empty_slot;
    };
    const auto reorder = [&](const Index lane) {
      const FaceMap::Numbers numbers = cells[lane].maps[face].numbers(int(n));
      Number *turned = stored(lane, face, kind) + numbers.first, *plain = spare + lane * n_lines;
      for (int b = 0; b * n < n_lines; ++b)
        for (int a = 0; a < int(n); ++a, ++plain) {
          Number &entry = turned[a * numbers.steps[0] + b * numbers.steps[1]];
          (read ? *plain : entry) = read ? entry : *plain;
        }
    };
    Number *rows[lanes];
    Index turned[lanes], n_turned = 0;
    for (Index lane = 0; lane < lanes; ++lane)
      if (is_stored(lane) && !cells[lane].maps[face].is_identity()) {
        turned[n_turned++] = lane;
        rows[lane] = spare + lane * n_lines;
      } else if (is_stored(lane))
        rows[lane] = stored(lane, face, kind);
      else
        rows[lane] =
            read ? work.traces + work.layout.start(work.empty_slot, 0) : spare + lane * n_lines;
    if constexpr (!read)
      write_rows(rows, lanes, n_lines, trace);
    for (Index k = 0; k < n_turned; ++k)
      reorder(turned[k]);
    if constexpr (read)
      read_rows<Number>(rows, n_lines, trace);
  }

  const CpuTraceKernel<Number> &kernel;
  const TraceWork<Number> &work;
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
