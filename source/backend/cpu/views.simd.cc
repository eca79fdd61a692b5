#include "backend/cpu/views.h"

namespace lobatto::internal::LOBATTO_ISA
{
template <int dim, typename Number>
void run_point_function(const PointFunction &function, const PointBlock &block, Pack<Number> *spare)
{
  const ViewShape view = function.view;
  if (view.kind == ViewKind::none)
    return (sizeof(Number) == sizeof(float) ? function.cpu.float_loops
                                            : function.cpu.double_loops)[dim - 1](block);
  const PointTraits &inner = function.inner->traits(dim);
  const Size size = Size(inner.n_components) * (1 + dim) * block.n_points;
  PointBlock probe = block;
  probe.channels = spare;
  const auto run_inner = [&] { run_point_function<dim>(*function.inner, probe, spare + 2 * size); };
  const auto input = [&](const int k, const int point) {
    return static_cast<const Pack<Number> *>(
        block.coefficients[k])[point * block.coefficient_strides[k]];
  };
  const ViewAtPoints<dim, Pack<Number>, decltype(run_inner), decltype(input)> points{
      inner,
      {static_cast<Pack<Number> *>(block.channels), block.n_points},
      {spare, block.n_points},
      {spare + size, block.n_points},
      run_inner,
      input};
  if (view.kind == ViewKind::block)
    points.template apply<ViewKind::block>(view.first, view.count);
  else if (view.kind == ViewKind::transpose)
    points.template apply<ViewKind::transpose>(0, 0);
  else if (view.kind == ViewKind::schur)
    points.template apply<ViewKind::schur>(0, 0);
  else if (view.kind == ViewKind::streamline)
    points.template apply<ViewKind::streamline>(0, 0);
  else if (view.kind == ViewKind::grad_div)
    points.template apply<ViewKind::grad_div>(0, 0);
  else
    points.template apply<ViewKind::flow_scales>(0, 0);
}

#define LOBATTO_INSTANTIATE(dim)                                                                   \
  template void run_point_function<dim>(const PointFunction &, const PointBlock &, Pack<float> *); \
  template void run_point_function<dim>(const PointFunction &, const PointBlock &, Pack<double> *);
LOBATTO_INSTANTIATE(1)
LOBATTO_INSTANTIATE(2)
LOBATTO_INSTANTIATE(3)
} // namespace lobatto::internal::LOBATTO_ISA
