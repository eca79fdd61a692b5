// Boxes and bricks of them, with coefficients that are constant on each cell.

#include "backend/cpu/box_sweeps.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
template <int dim, typename Number>
class KroneckerLoop
{
  using Values = Pack<Number>;
  static constexpr Size lanes = Values::lanes;

public:
  KroneckerLoop(const CpuKroneckerKernel<Number> &kernel, const KroneckerWork<Number> &work,
                void *scratch)
      : kernel(kernel), work(work), side(kernel.spec.cells_per_side), degree(kernel.mass.n_in - 1),
        n(side * degree + 1), n_lists(Size(work.lists.n_elements) * work.lists.n_components),
        input(static_cast<Values *>(scratch)), output(input + power(n, dim))
  {
  }

  template <bool fused>
  void run()
  {
    if (side == 1)
      for (Size first = 0; first < n_lists; first += lanes) {
        const LaneLists<Number> lists{work.lists, dim, n,
                                      first,      1,   lanes_in_use<Number>(first, n_lists)};
        lists.gather(work.source, input);
        multiply(first, {});
        lists.template scatter<fused>(work.destination, work.source.owned, output);
      }
    else if constexpr (dim > 1) {
      BrickLanes<dim, Number> bricks(work, n);
      for (Size first = 0; first < n_lists; first += lanes) {
        bricks.load(first);
        bricks.gather(input);
        multiply(first, bricks.template prefetcher<fused>());
        bricks.template scatter<fused>(output, input);
      }
    }
  }

private:
  void multiply(const Size first, Prefetcher<Number> prefetcher) const
  {
    const Size n_sets = kernel.spec.by_cell ? power(side, dim) : 1;
    const Number *rows[lanes];
    for (Size lane = 0; lane < lanes; ++lane) // spare lanes repeat the first list
      rows[lane] = work.factors + (first + (first + lane < n_lists ? lane : 0)) /
                                      work.lists.n_components * n_sets * (dim + 1);
    if (kernel.spec.by_cell)
      clear(output, power(n, dim));
    for (Size set = 0; set < n_sets; ++set) {
      Values factors[dim + 1];
      for (int d = 0; d <= dim; ++d)
        factors[d] =
            from_lanes<Number>([&](const Size lane) { return rows[lane][set * (dim + 1) + d]; },
                               LaneNumbers<Number>());
      if (kernel.spec.by_cell)
        add_cell(int(set), factors, prefetcher);
      else
        multiply_boxes<dim>(kernel, side, factors, input, output, prefetcher);
    }
  }

  /// `cell` counts in the brick, x fastest.
  void add_cell(const int cell, const Values (&factors)[dim + 1],
                Prefetcher<Number> &prefetcher) const
  {
    Values *own_input = output + power(n, dim), *own_output = own_input + power(degree + 1, dim);
    const int corner = degree * (cell % side + n * (cell / side % side + n * (cell / side / side)));
    const auto for_each_node = [&](const auto &visit) {
      for (int z = 0, node = 0; z <= (dim == 3 ? degree : 0); ++z)
        for (int y = 0; y <= degree; ++y)
          for (int x = 0; x <= degree; ++x)
            visit(node++, corner + x + n * (y + n * z));
    };
    for_each_node([&](const int own, const int in_brick) { own_input[own] = input[in_brick]; });
    multiply_boxes<dim>(kernel, 1, factors, own_input, own_output, prefetcher);
    for_each_node([&](const int own, const int in_brick) { output[in_brick] += own_output[own]; });
  }

  const CpuKroneckerKernel<Number> &kernel;
  const KroneckerWork<Number> &work;
  int side, degree, n;
  Size n_lists;
  Values *input, *output;
};

template <int dim, typename Number>
void run_in(const CpuKroneckerKernel<Number> &kernel, const KroneckerWork<Number> &work,
            void *scratch)
{
  KroneckerLoop<dim, Number> loop(kernel, work, scratch);
  if (kernel.spec.fused)
    loop.template run<true>();
  else
    loop.template run<false>();
}
} // namespace

template <typename Number>
void run(const CpuKroneckerKernel<Number> &kernel, const KroneckerWork<Number> &work, void *scratch)
{
  if (kernel.spec.dim == 3)
    run_in<3>(kernel, work, scratch);
  else if (kernel.spec.dim == 2)
    run_in<2>(kernel, work, scratch);
  else
    run_in<1>(kernel, work, scratch);
}

template void run(const CpuKroneckerKernel<float> &, const KroneckerWork<float> &, void *);
template void run(const CpuKroneckerKernel<double> &, const KroneckerWork<double> &, void *);
} // namespace lobatto::internal::LOBATTO_ISA
