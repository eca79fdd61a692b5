#include "mesh/device_geometry.h"

#include "backend/element_kernels.h"

namespace lobatto::internal
{
namespace
{
void describe_map(const Geometry kind, const MultilinearMap &map, std::vector<double> &numbers)
{
  const int dim = map.dim;
  if (kind == Geometry::multilinear)
    numbers.assign(map.coefficients.begin() + dim, map.coefficients.begin() + (dim << dim));
  else
    for (int d = 0; d < dim; ++d)
      for (int e = 0; e < dim; ++e)
        if (kind == Geometry::affine || e == d)
          numbers.push_back(map(1 << d, e));
}

/// [entry][point], with the points in the back end's order.
void describe_points(const Geometry kind, const int dim, const bool with_determinant,
                     const std::vector<double> &jacobians, const PointLayout &layout,
                     std::vector<double> &numbers)
{
  const Size n_entries = kind == Geometry::curved    ? dim * dim
                         : kind == Geometry::measure ? 1
                                                     : dim * (dim + 1) / 2 + int(with_determinant);
  numbers.resize(n_entries * layout.n_points);
  std::array<double, 9> adjugate{};
  for (Index point = 0; point < layout.n_points; ++point) {
    const double *columns = &jacobians[Size(point) * dim * dim];
    Size next = layout.order(point);
    const auto put = [&](const double value) {
      numbers[next] = value;
      next += layout.n_points;
    };
    if (kind == Geometry::curved) {
      std::for_each(columns, columns + n_entries, put);
      continue;
    }
    const double determinant = adjugate_of_columns(dim, columns, adjugate.data());
    for (int d = 0; kind == Geometry::metric && d < dim; ++d)
      for (int e = 0; e <= d; ++e) {
        double product = 0;
        for (int k = 0; k < dim; ++k)
          product += adjugate[d * dim + k] * adjugate[e * dim + k];
        put(product / determinant);
      }
    if (next < numbers.size())
      put(determinant);
  }
}

template <typename Number>
BatchGeometry<Number> upload_geometry(const ElementOrder &order, const Batch &batch,
                                      const CellShapes *shapes, const Rule &rule,
                                      const GeometryForm form)
{
  const int dim = order.dim;
  const PointLayout layout =
      point_layout<Number>(order.backend, dim, static_cast<int>(rule.points.size()));
  const std::vector<double> points = tensor_points(dim, rule.points);
  std::vector<double> numbers, jacobians;
  const auto describe = [&](const Size k) {
    // Spare lanes repeat the last element.
    const Index cell = order.elements[batch.first + std::min<Size>(k, batch.count - 1)];
    numbers.clear();
    if (shapes == nullptr)
      numbers.assign(dim, 1.);
    else if (batch.geometry != Geometry::curved)
      describe_map(form.kind, shapes->map(cell), numbers);
    else {
      shapes->jacobians(cell, points, jacobians);
      describe_points(form.kind, dim, form.with_determinant, jacobians, layout, numbers);
    }
  };
  describe(0);
  const Size size = numbers.size(), n_groups = (batch.count + layout.lanes - 1) / layout.lanes;
  const auto fill_group = [&](const Size group, Number *items) {
    for (Size lane = 0; lane < layout.lanes; ++lane) {
      describe(group * layout.lanes + lane);
      for (Size i = 0; i < size; ++i)
        items[layout.interleave(lane, i, size)] = static_cast<Number>(numbers[i]);
    }
  };
  return {form.kind, static_cast<Index>(size),
          Buffer<Number>::in_pieces(order.backend, n_groups, size * layout.lanes, fill_group)};
}
} // namespace

GeometryForm::GeometryForm(const Geometry shape, const PointTraits &traits, const bool integrated)
    : kind(shape)
{
  if (shape != Geometry::curved)
    return;
  if (!traits.reads_gradient && !traits.tests_gradient)
    kind = Geometry::measure;
  else if (traits.scalar_diffusion_reaction && integrated) {
    kind = Geometry::metric;
    with_determinant = traits.tests_value;
  }
}

template <typename Number>
const BatchGeometry<Number> &DeviceGeometry::of_batch(const Size batch, const Rule &rule,
                                                      const GeometryForm form) const
{
  const bool curved = order.batches[batch].geometry == Geometry::curved;
  const Key key{batch, curved ? rule.points : std::vector<double>(), form.kind,
                form.with_determinant};
  const std::lock_guard lock(mutex);
  auto &known = std::get<std::map<Key, BatchGeometry<Number>>>(built);
  if (known.count(key) == 0)
    known.emplace(key, upload_geometry<Number>(order, order.batches[batch], shapes, rule, form));
  return known.at(key);
}

template const BatchGeometry<float> &DeviceGeometry::of_batch(Size, const Rule &,
                                                              GeometryForm) const;
template const BatchGeometry<double> &DeviceGeometry::of_batch(Size, const Rule &,
                                                               GeometryForm) const;
} // namespace lobatto::internal
