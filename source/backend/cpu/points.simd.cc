#include "backend/cpu/points.h"

#include "backend/cpu/views.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
/// Geometry and physics are separate passes over the points, so that the build time is the sum of
/// their variants and not the product. Only scalar diffusion is fused.
template <Geometry geometry, int dim, typename Number>
class PointPasses
{
  using Values = Pack<Number>;
  using PointFrame = Frame<geometry, dim, Values>;

public:
  PointPasses(const CpuElementKernel<Number> &kernel, const ElementWork<Number> &work,
              const Size first_element, const Index component, Values *channels)
      : kernel(kernel), traits(kernel.traits), weighted(work.weighted), time(work.time),
        n_points(power(kernel.n_points_1d, dim)), channels(channels),
        geometry_data(
            reinterpret_cast<const Values *>(work.geometry + first_element * work.geometry_size))
  {
    for (int k = 0; k < traits.n_inputs; ++k) {
      const CoefficientView<Number> view = work.input(k, n_points);
      constants[k] = view.constant;
      coefficient_strides[k] = view.data != nullptr && view.per_point ? 1 : 0;
      coefficients[k] = &constants[k];
      if (view.data != nullptr)
        coefficients[k] = view.data + component * view.component_stride +
                          first_element * (view.per_point ? n_points : 1);
    }
  }

  void run() const
  {
    const bool to_points = kernel.spec.task == ElementTask::to_points;
    if (traits.scalar_diffusion_reaction && traits.tests_gradient && !to_points)
      return diffuse();
    if (traits.reads_gradient)
      to_physical();
    run_point_function<dim>(*kernel.spec.function,
                            {int(n_points), channels, coefficients, coefficient_strides, time},
                            channels + traits.n_components * (1 + dim) * n_points);
    if (!to_points)
      to_reference();
    else if (weighted)
      weigh();
  }

private:
  template <typename Visit>
  LOBATTO_INLINE void for_each_point(const Visit &visit) const
  {
    const int q = kernel.n_points_1d;
    PointFrame frame(geometry_data, int(n_points));
    int point = 0;
    for (int z = 0; z < (dim > 2 ? q : 1); ++z)
      for (int y = 0; y < (dim > 1 ? q : 1); ++y) {
        frame.enter_line(kernel.points[y], kernel.points[z]);
        const Number line_weight =
            (dim > 1 ? kernel.weights[y] : 1) * (dim > 2 ? kernel.weights[z] : 1);
        for (int x = 0; x < q; ++x, ++point) {
          frame.enter_point(kernel.points[x], point);
          visit(frame, point, Values(line_weight * kernel.weights[x]));
        }
      }
  }

  LOBATTO_INLINE Values &channel(const Size c, const Size k, const Size point) const
  {
    return channels[(c * (1 + dim) + k) * n_points + point];
  }

  template <typename Change>
  LOBATTO_INLINE void change_gradient(const Size c, const Size point, const Change &change) const
  {
    Values gradient[dim];
    for (int d = 0; d < dim; ++d)
      gradient[d] = channel(c, 1 + d, point);
    change(gradient);
    for (int d = 0; d < dim; ++d)
      channel(c, 1 + d, point) = gradient[d];
  }

  LOBATTO_INLINE Values coefficient(const int k, const Size point) const
  {
    return static_cast<const Values *>(coefficients[k])[point * coefficient_strides[k]];
  }

  [[gnu::flatten]] void diffuse() const
  {
    const bool with_mass = traits.tests_value;
    for_each_point([&](const PointFrame &frame, const int point, const Values weight) {
      change_gradient(0, point, [&](Values *gradient) {
        frame.diffuse(gradient, weight * coefficient(0, point));
      });
      if (with_mass)
        channel(0, 0, point) *= coefficient(1, point) * weight * frame.determinant();
    });
  }

  [[gnu::flatten]] void to_physical() const
  {
    for_each_point([&](const PointFrame &frame, const int point, Values /*weight*/) {
      for (int c = 0; c < traits.n_components; ++c)
        if (!traits.skips(c, 1))
          change_gradient(c, point, [&](Values *gradient) { frame.to_physical(gradient); });
    });
  }

  [[gnu::flatten]] void to_reference() const
  {
    for_each_point([&](const PointFrame &frame, const int point, Values weight) {
      if (!weighted)
        weight = 1 / frame.determinant();
      for (int c = 0; c < traits.n_components; ++c) {
        if (traits.tests_value)
          channel(c, 0, point) *= weight * frame.determinant();
        if (traits.tests(c, 1))
          change_gradient(c, point, [&](Values *flux) { frame.to_reference(flux, weight); });
      }
    });
  }

  [[gnu::flatten]] void weigh() const
  {
    for_each_point([&](const PointFrame &frame, const int point, const Values weight) {
      for (int c = 0; c < traits.n_components; ++c)
        for (int k = traits.tests_value ? 0 : 1; k < (traits.tests_gradient ? 1 + dim : 1); ++k)
          channel(c, k, point) *= weight * frame.determinant();
    });
  }

  const CpuElementKernel<Number> &kernel;
  /// A copy, which stores to the channels cannot change.
  const PointTraits traits;
  bool weighted;
  Number time;
  Size n_points;
  Values *channels;
  const Values *geometry_data;
  Values constants[max_inputs];
  const void *coefficients[max_inputs];
  int coefficient_strides[max_inputs];
};

template <int dim, typename Number, int kind = 0, typename... Arguments>
void apply_with_geometry(const CpuElementKernel<Number> &kernel, const Arguments &...arguments)
{
  constexpr auto geometry = static_cast<Geometry>(kind);
  if (kernel.spec.geometry == geometry)
    PointPasses<geometry, dim, Number>(kernel, arguments...).run();
  else if constexpr (geometry != Geometry::measure)
    apply_with_geometry<dim, Number, kind + 1>(kernel, arguments...);
}
} // namespace

template <typename Number>
void apply_at_points(const CpuElementKernel<Number> &kernel, const ElementWork<Number> &work,
                     const Size first_element, const Index component, Pack<Number> *channels)
{
  if (kernel.spec.dim == 3)
    apply_with_geometry<3>(kernel, work, first_element, component, channels);
  else if (kernel.spec.dim == 2)
    apply_with_geometry<2>(kernel, work, first_element, component, channels);
  else
    apply_with_geometry<1>(kernel, work, first_element, component, channels);
}

template void apply_at_points(const CpuElementKernel<float> &, const ElementWork<float> &, Size,
                              Index, Pack<float> *);
template void apply_at_points(const CpuElementKernel<double> &, const ElementWork<double> &, Size,
                              Index, Pack<double> *);
} // namespace lobatto::internal::LOBATTO_ISA
