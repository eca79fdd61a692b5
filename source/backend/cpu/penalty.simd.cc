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
        values(static_cast<Values *>(scratch)), sums(values + n_nodes), spare(sums + n_nodes),
        ends(spare + 2 * n_nodes), others(ends + 4 * n_nodes / n)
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
      for (Size i = 0; i < n_nodes; ++i)
        sums[i] = factors[dim] * values[i];
      for (int axis = 0; axis < dim; ++axis)
        add_terms(axis);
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

  /// Without their mass matrices.
  void add_terms(const int axis) const
  {
    const Size n_inner = power(n, axis), n_outer = power(n, dim - 1 - axis);
    sweep(kernel.stiffness, values, spare, n_inner, n_outer, false);
    for (Size i = 0; i < n_nodes; ++i)
      sums[i] += factors[axis] * spare[i];
    sweep(kernel.both_ends, values, ends, n_inner, n_outer, false);
    for (int side = 0; side < 2; ++side) {
      rows(1 + 2 * axis + side).gather(work.source, spare);
      sweep(kernel.one_end[1 - side], spare, others, n_inner, n_outer, false);
      const Values *given = factors + dim + 1 + Size(4) * (2 * axis + side);
      const BoxFace<Values> face{given[0], given[1], given[2], given[3]};
      for (Size outer = 0; outer < n_outer; ++outer) {
        Values *own = ends + (2 * outer + side) * 2 * n_inner;
        const Values *other = others + outer * 2 * n_inner;
        for (Size i = 0; i < n_inner; ++i)
          face.apply(own[i], own[n_inner + i], other[i], other[n_inner + i]);
      }
    }
    sweep(kernel.lifts, ends, sums, n_inner, n_outer, true);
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
  Values *values, *sums, *spare, *ends, *others;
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
