// The interior-penalty method on boxes, in one pass. A lane has one component of a cell.

#include "backend/cpu/lanes.h"
#include "backend/cpu/sweeps.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
template <typename Number>
class PenaltyLoop
{
  using Values = Pack<Number>;
  static constexpr Size lanes = Values::lanes;

public:
  PenaltyLoop(const CpuPenaltyKernel<Number> &kernel, const PenaltyWork<Number> &work,
              void *scratch)
      : kernel(kernel), work(work), dim(kernel.spec.dim), n(kernel.mass.n_in),
        n_nodes(power(n, dim)), n_lists(Size(work.n_cells) * work.n_components),
        values(static_cast<Values *>(scratch)), sums(values + n_nodes), spare(sums + n_nodes)
  {
  }

  void run()
  {
    for (first = 0; first < n_lists; first += lanes) {
      const Size n_factors = PenaltyWork<Number>::n_factors(dim);
      LaneRows<Number>(n_lanes(), n_factors, [&](const Index lane) {
        return (first + lane) / work.n_components * n_factors;
      }).gather(work.factors, factors);
      const LaneRows<Number> own = rows(0);
      own.gather(work.source, values);
      for (int axis = 0; axis < dim; ++axis) {
        for (int side = 0; side < 2; ++side)
          rows(1 + 2 * axis + side).gather(work.source, spare + side * n_nodes);
        add_terms(axis);
      }
      sweep_all(dim, {&kernel.mass, &kernel.mass, &kernel.mass}, sums, values, spare, false);
      finish(own);
    }
  }

private:
  Index n_lanes() const { return lanes_in_use<Number>(first, n_lists); }

  /// The cells themselves for 0, and else their neighbours at the face before `which`.
  LaneRows<Number> rows(const int which) const
  {
    return {n_lanes(), n_nodes, [&](const Index lane) {
              const Index list = first + lane, row = list / work.n_components;
              const Size cell = work.cells[Size(row) * (1 + 2 * dim) + which];
              return ((cell - row) * work.n_components + list) * n_nodes;
            }};
  }

  /// Without their mass matrices. `spare` holds the two neighbours. The first axis starts the sums.
  template <Size length = 1>
  void add_terms(const int axis) const
  {
    if constexpr (length < max_nodes_1d)
      if (n > int(length))
        return add_terms<length + 1>(axis);
    const Size stride = power(n, axis), size = n_nodes;
    const Values *given = factors + dim + 1 + Size(8) * axis;
    const BoxFace<Values> faces[2] = {{given[0], given[1], given[2], given[3]},
                                      {given[4], given[5], given[6], given[7]}};
    const Values factor = factors[axis], kept = axis == 0 ? factors[dim] : 1;
    const Values *own = values, *others = spare, *before = axis == 0 ? values : sums;
    Values *after = sums;
    const Number *stiffness = kernel.stiffness.entries, *ends = kernel.ends.entries;
    const Number *lifts = kernel.lifts.entries;
    for (Size start = 0; start < size; start += length * stride)
      for (Size at = start; at < start + stride; ++at) {
        Values line[length], traces[4];
        read(own + at, stride, line);
#pragma GCC unroll 2
        for (Size side = 0; side < 2; ++side) {
          Values other[length];
          read(others + side * size + at, stride, other);
          const Number *near = ends + 2 * side * length, *far = ends + 2 * (1 - side) * length;
          traces[2 * side] = dot(near, line);
          traces[2 * side + 1] = dot(near + length, line);
          faces[side].apply(traces[2 * side], traces[2 * side + 1], dot(far, other),
                            dot(far + length, other));
        }
#pragma GCC unroll 16
        for (Size k = 0; k < length; ++k)
          after[at + k * stride] = dot(lifts + 4 * k, traces) + kept * before[at + k * stride] +
                                   factor * dot(stiffness + k * length, line);
      }
  }

  template <Size length>
  static LOBATTO_INLINE void read(const Values *from, const Size stride, Values (&line)[length])
  {
#pragma GCC unroll 16
    for (Size k = 0; k < length; ++k)
      line[k] = from[k * stride];
  }

  void finish(const LaneRows<Number> &own) const
  {
    if (!kernel.spec.fused)
      return own.scatter(work.destination, values);
    auto *products = reinterpret_cast<Number *>(spare);
    LaneRows<Number>(own.n_lanes, n_nodes, [&](const Index lane) {
      return lane * n_nodes;
    }).scatter({0, products, {}, {}}, values);
    const Destination<Number> destination = work.destination; // a copy that no store can alias
    for (Index lane = 0; lane < own.n_lanes; ++lane)
      for (Size i = 0; i < n_nodes; ++i)
        finish_entry<true>(destination, work.source, own.starts[lane] + i,
                           products[lane * n_nodes + i]);
  }

  const CpuPenaltyKernel<Number> &kernel;
  const PenaltyWork<Number> &work;
  int dim, n;
  Size n_nodes, n_lists, first = 0;
  Values *values, *sums, *spare;
  Values factors[PenaltyWork<Number>::n_factors(3)];
};
} // namespace

template <typename Number>
void run(const CpuPenaltyKernel<Number> &kernel, const PenaltyWork<Number> &work, void *scratch)
{
  PenaltyLoop<Number>(kernel, work, scratch).run();
}

template void run(const CpuPenaltyKernel<float> &, const PenaltyWork<float> &, void *);
template void run(const CpuPenaltyKernel<double> &, const PenaltyWork<double> &, void *);
} // namespace lobatto::internal::LOBATTO_ISA
