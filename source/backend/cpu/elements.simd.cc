// The general kernel: any point function, geometry and quadrature.

#include "backend/cpu/lanes.h"
#include "backend/cpu/points.h"
#include "backend/cpu/sweeps.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
template <typename Number>
class ElementLoop
{
  using Values = Pack<Number>;

public:
  ElementLoop(const CpuElementKernel<Number> &kernel, const ElementWork<Number> &work,
              void *scratch)
      : kernel(kernel), work(work), traits(kernel.traits), fixed_sweeps(kernel),
        dim(kernel.spec.dim), n(kernel.shape.forward.n_in), q(kernel.shape.forward.n_out),
        n_points(power(q, dim)), nodes(static_cast<Values *>(scratch)),
        between(nodes + power(larger(n, q), dim)),
        channels(between + Size(2) * power(larger(n, q), dim))
  {
  }

  void run()
  {
    for (first_element = 0; first_element < work.lists.n_elements; first_element += Values::lanes) {
      prefetch_geometry(first_element + Values::lanes);
      for (first_component = 0; first_component < work.lists.n_components;
           first_component += traits.n_components)
        if (kernel.spec.task == ElementTask::diagonal)
          sum_diagonals();
        else
          apply();
    }
  }

private:
  /// A straight cell's few numbers are all needed at its first point. Numbers for each point stream
  /// in by themselves. Unless it is inlined, GCC drops the call as one without effect.
  LOBATTO_INLINE void prefetch_geometry(const Size first) const
  {
    constexpr Size per_prefetch = 64 / sizeof(Number);
    if (first < work.lists.n_elements && kernel.spec.geometry <= Geometry::multilinear)
      for (Size i = 0; i < work.geometry_size * Values::lanes; i += per_prefetch)
        __builtin_prefetch(work.geometry + first * work.geometry_size + i);
  }

  void apply() const
  {
    for (int c = 0; (traits.reads_value || traits.reads_gradient) && c < traits.n_components; ++c)
      evaluate(c);
    apply_at_points(kernel, work, first_element, first_component, channels);
    for (int c = 0; c < traits.n_components; ++c)
      if (kernel.spec.task == ElementTask::to_points)
        store(c);
      else if (kernel.spec.task == ElementTask::fused_product)
        lists(c).template scatter<true>(work.destination, work.source.owned, integrate(c));
      else
        lists(c).template scatter<false>(work.destination, work.source.owned, integrate(c));
  }

  LaneLists<Number> lists(const int c) const
  {
    return {work.lists,
            dim,
            n,
            first_element * work.lists.n_components + first_component + c,
            work.lists.n_components,
            lanes_in_use<Number>(first_element, work.lists.n_elements)};
  }

  Values *channel(const Size c, const int k) const
  {
    return channels + (c * (1 + dim) + k) * n_points;
  }

  /// Sweeps between the nodes and channel k.
  void sweep_channel(const int k, const bool backward, const Values *in, Values *out,
                     const bool add) const
  {
    const auto along = [&](const int axis) {
      const SweepPair<Number> &pair = k == 1 + axis ? kernel.derivative : kernel.shape;
      return backward ? &pair.backward : &pair.forward;
    };
    sweep_all(dim, {along(0), along(1), along(2)}, in, out, between, add);
  }

  void evaluate(const int c) const
  {
    lists(c).gather(work.source, kernel.collocated ? channel(c, 0) : nodes, work.plain_indices);
    if (traits.reads_gradient && fixed_sweeps.evaluate != nullptr)
      return fixed_sweeps.evaluate(kernel, nodes, channel(c, 0));
    if (!kernel.collocated && (traits.reads_value || kernel.differentiates_at_points))
      sweep_channel(0, false, nodes, channel(c, 0), false);
    for (int d = 0; traits.reads_gradient && d < dim; ++d)
      if (kernel.differentiates_at_points)
        sweep(kernel.derivative.forward, channel(c, 0), channel(c, 1 + d), power(q, d),
              power(q, dim - 1 - d), false);
      else
        sweep_channel(1 + d, false, nodes, channel(c, 1 + d), false);
  }

  /// Returns the results at the nodes.
  Values *integrate(const int c) const
  {
    if (!traits.tests_value && fixed_sweeps.integrate != nullptr) {
      fixed_sweeps.integrate(kernel, nodes, channel(c, 0));
      return nodes;
    }
    if (!kernel.differentiates_at_points) {
      for (int k = first_tested(); k < end_tested(); ++k)
        sweep_channel(k, true, channel(c, k), nodes, k > first_tested());
      return nodes;
    }
    for (int d = 0; traits.tests_gradient && d < dim; ++d)
      sweep(kernel.derivative.backward, channel(c, 1 + d), channel(c, 0), power(q, d),
            power(q, dim - 1 - d), traits.tests_value || d > 0);
    if (kernel.collocated)
      return channel(c, 0);
    sweep_channel(0, true, channel(c, 0), nodes, false);
    return nodes;
  }

  void store(const int c) const
  {
    Size entry = Size(first_component + c) * (end_tested() - first_tested());
    for (int k = first_tested(); k < end_tested(); ++k, ++entry)
      __builtin_memcpy(work.point_output + entry * work.point_stride + first_element * n_points,
                       channel(c, k), n_points * sizeof(Values));
  }

  /// A linear point function is a matrix between channels. Its entries are found by feeding it unit
  /// vectors, and each is integrated against the product of two channels of a shape function.
  void sum_diagonals() const
  {
    for (int c = 0; c < traits.n_components; ++c) {
      clear(nodes, power(n, dim));
      for (int i = traits.reads_value ? 0 : 1; i < (traits.reads_gradient ? 1 + dim : 1); ++i) {
        clear(channels, n_points * traits.n_components * (1 + dim));
        for (Size point = 0; point < n_points; ++point)
          channel(c, i)[point] = 1;
        apply_at_points(kernel, work, first_element, first_component, channels);
        for (int j = first_tested(); j < end_tested(); ++j) {
          const auto along = [&](const int axis) {
            return &kernel.squares[int(i == 1 + axis) + int(j == 1 + axis)];
          };
          sweep_all(dim, {along(0), along(1), along(2)}, channel(c, j), nodes, between, true);
        }
      }
      lists(c).template scatter<false>(work.destination, work.source.owned, nodes);
    }
  }

  int first_tested() const { return traits.tests_value ? 0 : 1; }
  int end_tested() const { return traits.tests_gradient ? 1 + dim : 1; }

  const CpuElementKernel<Number> &kernel;
  const ElementWork<Number> &work;
  const PointTraits &traits;
  GradientSweeps<Number> fixed_sweeps;
  int dim, n, q;
  Size n_points;
  Values *nodes, *between, *channels;
  Size first_element = 0;
  Index first_component = 0;
};
} // namespace

template <typename Number>
void run(const CpuElementKernel<Number> &kernel, const ElementWork<Number> &work, void *scratch)
{
  ElementLoop<Number>(kernel, work, scratch).run();
}

template void run(const CpuElementKernel<float> &, const ElementWork<float> &, void *);
template void run(const CpuElementKernel<double> &, const ElementWork<double> &, void *);
} // namespace lobatto::internal::LOBATTO_ISA
