#include "operators/batch_geometry.h"

namespace lobatto::internal
{
namespace
{
Geometry stored_kind(const Geometry shape, const PointTraits &traits, const bool isotropic)
{
  if (shape != Geometry::curved)
    return shape;
  if (!traits.reads_gradient && !traits.tests_gradient)
    return Geometry::measure;
  return isotropic ? Geometry::metric : Geometry::curved;
}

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
} // namespace

template <typename Number>
BatchGeometry<Number>::BatchGeometry(const ElementSet &elements, const Batch &batch,
                                     const CellShapes *shapes, const PointTraits &traits,
                                     const bool isotropic)
    : kind(stored_kind(batch.geometry, traits, isotropic))
{
  const int dim = elements.dim;
  const PointLayout layout =
      point_layout<Number>(*elements.backend, dim, elements.basis.n_points());
  const Size n_padded = Size(batch.count + layout.lanes - 1) / layout.lanes * layout.lanes;
  std::vector<double> numbers, jacobians;
  const auto describe = [&](const Size k) {
    // Spare lanes repeat the last element.
    const Index cell = elements.elements[batch.first + std::min<Size>(k, batch.count - 1)];
    numbers.clear();
    if (shapes == nullptr)
      numbers.assign(dim, 1.);
    else if (batch.geometry != Geometry::curved)
      describe_map(kind, shapes->map(cell), numbers);
    else {
      shapes->jacobians(cell, jacobians);
      describe_points(kind, dim, traits.tests_value, jacobians, layout, numbers);
    }
  };
  describe(0);
  size = static_cast<Index>(numbers.size());
  data = Buffer<Number>::in_pieces(*elements.backend, n_padded / layout.lanes,
                                   Size(size) * layout.lanes, [&](const Size group, Number *items) {
                                     for (Size lane = 0; lane < layout.lanes; ++lane) {
                                       describe(group * layout.lanes + lane);
                                       for (Size i = 0; i < size; ++i)
                                         items[layout.interleave(lane, i, size)] =
                                             static_cast<Number>(numbers[i]);
                                     }
                                   });
}

template struct BatchGeometry<float>;
template struct BatchGeometry<double>;
} // namespace lobatto::internal
