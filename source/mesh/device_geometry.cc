#include "mesh/device_geometry.h"

#include "backend/element_kernels.h"
#include "backend/elementwise/on_demand/curved_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"

namespace lobatto::internal
{
namespace
{
/// Of a straight cell, or at each point of a curved one.
Index n_numbers(const GeometryForm form, const int dim)
{
  switch (form.kind) {
  case Geometry::cartesian:
    return dim;
  case Geometry::multilinear:
    return (dim << dim) - dim;
  case Geometry::metric:
    return dim * (dim + 1) / 2 + int(form.with_determinant);
  case Geometry::measure:
    return 1;
  default:
    return dim * dim;
  }
}

/// `shapes` is null for faces.
template <typename Number>
BatchGeometry<Number> describe_batch(const ElementOrder &order, const Batch &batch,
                                     const ShapesView *shapes, const Rule &rule,
                                     const GeometryForm form)
{
  const PointLayout layout =
      point_layout<Number>(order.backend, order.dim, static_cast<int>(rule.points.size()));
  const bool curved = batch.geometry == Geometry::curved;
  const Index size = n_numbers(form, order.dim) * (curved ? layout.n_points : 1);
  const Index n_lines = layout.n_points / layout.n_points_1d;
  const Size n_padded = Size(batch.count + layout.lanes - 1) / layout.lanes * layout.lanes;
  Buffer<Number> numbers(order.backend, n_padded * size);
  const BatchNumbers<Number> wanted{form.kind,   order.device_elements.data() + batch.first,
                                    batch.count, size,
                                    layout,      numbers.data()};
  if (shapes == nullptr)
    for_each(order.backend, numbers.size(), Fill<Number>{numbers.data(), 1});
  else if (curved)
    for_each(order.backend, n_padded * n_lines,
             DescribeCurvedCells<Number>{*shapes, wanted, n_lines});
  else
    for_each(order.backend, n_padded, DescribeStraightCells<Number>{*shapes, wanted});
  return {form.kind, size, std::move(numbers)};
}

template <typename Number>
BatchGeometry<Number> describe_polynomials(const ElementOrder &order, const Batch &batch,
                                           const ShapesView &shapes,
                                           const std::vector<double> &nodes)
{
  const Index size = 3 * power(shapes.n_nodes, 3);
  Buffer<Number> numbers(order.backend, Size(batch.count) * size);
  const Matrix to_powers = lagrange_coefficients(nodes, 0.5);
  for_each(order.backend, numbers.size(),
           DescribePolynomials<Number>{shapes, order.device_elements.data() + batch.first,
                                       OnDevice(order.backend, to_powers.entries).data(),
                                       numbers.data()});
  return {Geometry::polynomial, size, std::move(numbers), shapes.n_nodes - 1};
}
} // namespace

GeometryForm::GeometryForm(const Geometry shape, const PointTraits &traits, const bool integrated,
                           const bool may_recompute)
    : kind(shape)
{
  const bool has_gradients = traits.reads_gradient || traits.tests_gradient;
  const bool needs_only_metric = traits.scalar_diffusion_reaction && integrated;
  if (shape == Geometry::box)
    kind = has_gradients && !needs_only_metric ? Geometry::affine : Geometry::cartesian;
  if (shape != Geometry::curved)
    return;
  if (!has_gradients)
    kind = Geometry::measure;
  else if (may_recompute && traits.n_components == 1)
    kind = Geometry::polynomial;
  else if (needs_only_metric) {
    kind = Geometry::metric;
    with_determinant = traits.tests_value;
  }
}

template <typename Number>
std::vector<const BatchGeometry<Number> *>
DeviceGeometry::of_batches(const Rule &rule, const PointTraits &traits, const bool integrated) const
{
  const std::lock_guard lock(mutex);
  auto &known = std::get<std::map<Key, BatchGeometry<Number>>>(built);
  const bool may_recompute =
      shapes != nullptr &&
      recomputes_jacobians(order.backend, order.dim, static_cast<int>(shapes->nodes().size()) - 1,
                           static_cast<int>(rule.points.size()));
  std::vector<GeometryForm> forms;
  std::vector<Key> keys;
  for (const Batch &batch : order.batches) {
    const GeometryForm form = forms.emplace_back(batch.geometry, traits, integrated, may_recompute);
    const bool at_points = batch.geometry == Geometry::curved && form.kind != Geometry::polynomial;
    keys.emplace_back(keys.size(), at_points ? rule.points : std::vector<double>(), form.kind,
                      form.with_determinant);
  }
  const auto is_missing = [&](const Key &key) { return known.count(key) == 0; };
  const auto build = [&](const ShapesView *view) {
    for (Size b = 0; b < keys.size(); ++b)
      if (const Batch &batch = order.batches[b]; is_missing(keys[b]))
        known.emplace(keys[b],
                      view != nullptr && forms[b].kind == Geometry::polynomial
                          ? describe_polynomials<Number>(order, batch, *view, shapes->nodes())
                          : describe_batch<Number>(order, batch, view, rule, forms[b]));
  };
  if (shapes == nullptr)
    build(nullptr);
  else if (std::any_of(keys.begin(), keys.end(), is_missing))
    shapes->use(rule, [&](const ShapesView &view) { build(&view); });

  std::vector<const BatchGeometry<Number> *> geometries;
  geometries.reserve(keys.size());
  for (const Key &key : keys)
    geometries.push_back(&known.at(key));
  return geometries;
}

template std::vector<const BatchGeometry<float> *>
DeviceGeometry::of_batches(const Rule &, const PointTraits &, bool) const;
template std::vector<const BatchGeometry<double> *>
DeviceGeometry::of_batches(const Rule &, const PointTraits &, bool) const;
} // namespace lobatto::internal
