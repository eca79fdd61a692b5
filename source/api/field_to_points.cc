#include <lobatto/field_to_points.h>

#include "api/arguments.h"
#include "api/point_arrays.h"
#include "operators/point_map.h"

namespace lobatto
{
using namespace internal;

namespace
{
template <typename Number>
void require_points(const PointValues<Number> &values, const Space &space, const Index n_entries)
{
  require(array_of(values).n_entries() == n_entries, "The PointValues have ", values.n_entries(),
          " entries at each point, not ", n_entries, ".");
  require(Access::space(values) == function_space_of(space),
          "The PointValues belong to another space.");
}
} // namespace

template <typename Number>
FieldToPoints<Number>::FieldToPoints(const Space &space, const bool gradient,
                                     const AdditionalData &data)
    : space(space),
      map(std::make_shared<PointMap<Number>>(function_space_of(space), gradient, data.weighted))
{
}

template <typename Number>
void FieldToPoints<Number>::vmult(PointValues<Number> &dst, const Vector<Number> &src) const
{
  unless_moved_from(map, "Gradient or Values object");
  require_layout(src, *function_space_of(space)->layout(), "source vector");
  if (!Access::shared(dst))
    dst = PointValues<Number>(space, map->n_entries());
  require_points(dst, space, map->n_entries());
  map->evaluate(array_of(dst), src.data());
}

template <typename Number>
void FieldToPoints<Number>::Tvmult(Vector<Number> &dst, const PointValues<Number> &src) const
{
  unless_moved_from(map, "Gradient or Values object");
  require_layout(dst, *function_space_of(space)->layout(), "destination vector");
  require_points(src, space, map->n_entries());
  map->integrate(dst.data(), Access::shared(src));
}

template class FieldToPoints<float>;
template class FieldToPoints<double>;
} // namespace lobatto
