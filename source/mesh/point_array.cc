#include "mesh/point_array.h"

#include "backend/element_kernels.h"
#include "backend/elementwise/point_entries.h"
#include "backend/loops.h"
#include "base/huge_pages.h"
#include "mesh/averaging.h"

#include <numeric>

namespace lobatto::internal
{
namespace
{
/// Where each point lies, relative to its element's first.
std::vector<Size> point_offsets(const PointLayout &layout)
{
  std::vector<Size> offsets(layout.n_points);
  for (Index point = 0; point < layout.n_points; ++point)
    offsets[point] = layout.position(0, point);
  return offsets;
}
} // namespace

template <typename Number>
PointArray<Number>::PointArray(const ElementOrder &order, Rule rule, const Index n_entries)
    : order(order), rule(std::move(rule)), entries(n_entries),
      values(Buffer<Number>::zeros(order.backend, entries * stride()))
{
}

template <typename Number>
PointLayout PointArray<Number>::layout() const
{
  return point_layout<Number>(order.backend, order.dim, static_cast<int>(rule.points.size()));
}

template <typename Number>
void PointArray<Number>::upload(const std::function<void(Index, std::vector<double> &)> &fill)
{
  const PointLayout points = layout();
  const std::vector<Size> offsets = point_offsets(points);
  const Size entry_stride = stride();
  std::vector<Number> host = large_vector(values.size(), Number(0));
  std::vector<double> of_element(offsets.size() * entries);
  for (Index element = 0; element < order.places.size(); ++element) {
    fill(element, of_element);
    Number *first = &host[points.position(order.places[element], 0)];
    for (Size k = 0; k < entries; ++k)
      for (Size point = 0; point < offsets.size(); ++point)
        first[k * entry_stride + offsets[point]] =
            static_cast<Number>(of_element[point * entries + k]);
  }
  order.backend.upload(values.data(), host.data(), sizeof(Number) * host.size());
}

template <typename Number>
void PointArray<Number>::download(
    const std::function<void(Index, const std::vector<double> &)> &take) const
{
  const PointLayout points = layout();
  const std::vector<Size> offsets = point_offsets(points);
  const Size entry_stride = stride();
  const std::vector<Number> host = values.download();
  std::vector<double> of_element(offsets.size() * entries);
  for (Index element = 0; element < order.places.size(); ++element) {
    const Number *first = &host[points.position(order.places[element], 0)];
    for (Size k = 0; k < entries; ++k)
      for (Size point = 0; point < offsets.size(); ++point)
        of_element[point * entries + k] = first[k * entry_stride + offsets[point]];
    take(element, of_element);
  }
}

template <typename Number>
template <typename Source>
void PointArray<Number>::average_from(const PointArray<Source> &source,
                                      const std::vector<Index> &first_sources)
{
  Backend &backend = order.backend;
  std::vector<Index> counts(order.places.size());
  for (Size element = 0; element < counts.size(); ++element)
    counts[element] = first_sources[element + 1] - first_sources[element];
  const Buffer<Index> firsts = order.arrange(first_sources, no_index);
  const Buffer<Index> n_sources = order.arrange(counts, 0U);
  const Buffer<Index> source_places(backend, source.order.places);
  const Buffer<double> single(backend, overlap_weights(rule, source.rule, 1).entries);
  const Buffer<double> family(backend, overlap_weights(rule, source.rule, 2).entries);
  for (Index k = 0; k < entries; ++k)
    for_each(backend, stride(),
             AveragePoints<Number, Source>{data(k), layout(), source.data(k), source.layout(),
                                           order.dim, firsts.data(), n_sources.data(),
                                           source_places.data(), single.data(), family.data()});
}

template <typename Number>
template <typename Source>
void PointArray<Number>::copy_from(const PointArray<Source> &source)
{
  if (std::is_same_v<Number, Source> && &source.order == &order)
    return order.backend.copy(data(), source.data(), sizeof(Number) * values.size());
  std::vector<Index> same(order.places.size() + 1);
  std::iota(same.begin(), same.end(), 0);
  average_from(source, same);
}

template class PointArray<float>;
template class PointArray<double>;

#define LOBATTO_INSTANTIATE(Number, Source)                                                        \
  template void PointArray<Number>::average_from(const PointArray<Source> &,                       \
                                                 const std::vector<Index> &);                      \
  template void PointArray<Number>::copy_from(const PointArray<Source> &);
LOBATTO_INSTANTIATE(float, float)
LOBATTO_INSTANTIATE(float, double)
LOBATTO_INSTANTIATE(double, float)
LOBATTO_INSTANTIATE(double, double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
