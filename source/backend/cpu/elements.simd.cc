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
      : kernel(kernel), work(work), traits(kernel.traits), dim(kernel.spec.dim),
        q(kernel.n_points_1d), n_points(power(q, dim)), nodes(static_cast<Values *>(scratch)),
        between(nodes + power(kernel.side, dim)),
        channels(between + Size(2) * power(kernel.side, dim))
  {
    for (int f = 0; f < kernel.n_fields; ++f)
      fixed_sweeps[f] = {kernel.fields[f], dim};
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

  /// Calls `visit(field's number, component)`.
  template <typename Visit>
  LOBATTO_INLINE void for_components(const Visit &visit) const
  {
    for (int f = 0; f < kernel.n_fields; ++f)
      for (int c = 0; c < kernel.fields[f].n_components; ++c)
        visit(f, kernel.fields[f].first_component + c);
  }

  void apply() const
  {
    if (traits.reads_value || traits.reads_gradient)
      for_components([&](const int f, const int c) { evaluate(f, c); });
    apply_at_points(kernel, work, first_element, copy(), channels);
    for_components([&](const int f, const int c) {
      if (kernel.spec.task == ElementTask::to_points)
        store(c);
      else
        scatter(kernel.fields[f], c, integrate(f, c));
    });
  }

  /// Which of the times that the function is applied to an element.
  Index copy() const { return work.first_component + first_component / traits.n_components; }

  void scatter(const CpuField<Number> &field, const int c, Values *results) const
  {
    if (kernel.spec.consecutive)
      rows(field, c).scatter(work.destination, results);
    else if (kernel.spec.task == ElementTask::fused_product)
      lists(field, c).template scatter<true>(work.destination, work.source.owned, results);
    else
      lists(field, c).template scatter<false>(work.destination, work.source.owned, results);
  }

  LaneRows<Number> rows(const CpuField<Number> &field, const int c) const
  {
    const Size n_nodes = power(field.shape.forward.n_in, dim);
    return {lanes_in_use<Number>(first_element, work.lists.n_elements), n_nodes,
            [&](const Index lane) {
              return work.lists.indices[(first_element + lane) * work.lists.width] +
                     (first_component + c) * n_nodes;
            }};
  }

  LaneLists<Number> lists(const CpuField<Number> &field, const int c) const
  {
    const int n = field.shape.forward.n_in;
    return {work.lists,
            dim,
            n,
            first_element * work.lists.n_components + first_component + c,
            work.lists.n_components,
            lanes_in_use<Number>(first_element, work.lists.n_elements),
            first_element * work.lists.width + field.first_entry +
                Size(first_component + c - field.first_component) * power(n, dim),
            work.lists.width};
  }

  Values *channel(const Size c, const int k) const
  {
    return channels + (c * (1 + dim) + k) * n_points;
  }

  /// Sweeps between the nodes and channel k.
  void sweep_channel(const CpuField<Number> &field, const int k, const bool backward,
                     const Values *in, Values *out, const bool add) const
  {
    const auto along = [&](const int axis) {
      const SweepPair<Number> &pair = k == 1 + axis ? field.derivative : field.shape;
      return backward ? &pair.backward : &pair.forward;
    };
    sweep_all(dim, {along(0), along(1), along(2)}, in, out, between, add);
  }

  void evaluate(const int f, const int c) const
  {
    const CpuField<Number> &field = kernel.fields[f];
    const ComponentTraits own = of_component(c);
    // Views also read what is skipped.
    if (own.reads_gradient != traits.reads_gradient && kernel.spec.function->inner != nullptr)
      clear(channel(c, 1), dim * n_points);
    Values *gathered = field.collocated ? channel(c, 0) : nodes;
    if (kernel.spec.consecutive)
      rows(field, c).gather(work.source.owned, gathered);
    else
      lists(field, c).gather(work.source, gathered, work.plain_indices);
    if (fixed_sweeps[f].evaluate != nullptr)
      return fixed_sweeps[f].evaluate(field, nodes, between, channel(c, 0), own.reads_gradient);
    if (!field.collocated && (own.reads_value || field.differentiates_at_points))
      sweep_channel(field, 0, false, nodes, channel(c, 0), false);
    for (int d = 0; own.reads_gradient && d < dim; ++d)
      if (field.differentiates_at_points)
        sweep(field.derivative.forward, channel(c, 0), channel(c, 1 + d), power(q, d),
              power(q, dim - 1 - d), false);
      else
        sweep_channel(field, 1 + d, false, nodes, channel(c, 1 + d), false);
  }

  /// Returns the results at the nodes.
  Values *integrate(const int f, const int c) const
  {
    const CpuField<Number> &field = kernel.fields[f];
    const ComponentTraits own = of_component(c);
    if (fixed_sweeps[f].integrate != nullptr) {
      fixed_sweeps[f].integrate(field, nodes, between, channel(c, 0), own.tests_value,
                                own.tests_gradient);
      return nodes;
    }
    if (!field.differentiates_at_points) {
      for (int k = first_tested(own); k < end_tested(own); ++k)
        sweep_channel(field, k, true, channel(c, k), nodes, k > first_tested(own));
      return nodes;
    }
    for (int d = 0; own.tests_gradient && d < dim; ++d)
      sweep(field.derivative.backward, channel(c, 1 + d), channel(c, 0), power(q, d),
            power(q, dim - 1 - d), own.tests_value || d > 0);
    if (field.collocated)
      return channel(c, 0);
    sweep_channel(field, 0, true, channel(c, 0), nodes, false);
    return nodes;
  }

  void store(const int c) const
  {
    Size entry = Size(work.first_component + first_component + c) *
                 (end_tested(traits) - first_tested(traits));
    for (int k = first_tested(traits); k < end_tested(traits); ++k, ++entry)
      __builtin_memcpy(work.point_output + entry * work.point_stride + first_element * n_points,
                       channel(c, k), n_points * sizeof(Values));
  }

  /// A linear point function is a matrix between channels. Its entries are found by feeding it unit
  /// vectors, and each is integrated against the product of two channels of a shape function.
  void sum_diagonals() const
  {
    const CpuField<Number> &field = kernel.fields[0];
    for (int c = 0; c < traits.n_components; ++c) {
      clear(nodes, power(field.shape.forward.n_in, dim));
      for (int i = traits.reads_value ? 0 : 1; i < (traits.reads_gradient ? 1 + dim : 1); ++i) {
        clear(channels, n_points * traits.n_components * (1 + dim));
        for (Size point = 0; point < n_points; ++point)
          channel(c, i)[point] = 1;
        apply_at_points(kernel, work, first_element, copy(), channels);
        for (int j = first_tested(traits); j < end_tested(traits); ++j) {
          const auto along = [&](const int axis) {
            return &field.squares[int(i == 1 + axis) + int(j == 1 + axis)];
          };
          sweep_all(dim, {along(0), along(1), along(2)}, channel(c, j), nodes, between, true);
        }
      }
      scatter(field, c, nodes);
    }
  }

  struct ComponentTraits
  {
    bool reads_value, reads_gradient, tests_value, tests_gradient;
  };

  LOBATTO_INLINE ComponentTraits of_component(const int c) const
  {
    return {traits.reads(c, 0), traits.reads(c, 1), traits.tests(c, 0), traits.tests(c, 1)};
  }

  template <typename Traits>
  static int first_tested(const Traits &of)
  {
    return of.tests_value ? 0 : 1;
  }

  template <typename Traits>
  int end_tested(const Traits &of) const
  {
    return of.tests_gradient ? 1 + dim : 1;
  }

  const CpuElementKernel<Number> &kernel;
  const ElementWork<Number> &work;
  const PointTraits &traits;
  FixedSweeps<Number> fixed_sweeps[max_fields];
  int dim, q;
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
