#include "mesh/point_array.h"

#include "backend/element_kernels.h"
#include "backend/elementwise/on_demand/point_entries.h"
#include "backend/loops.h"
#include "mesh/averaging.h"

#include <numeric>

namespace lobatto::internal
{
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
void PointArray<Number>::copy_rows(const Index *elements, const Size count, double *rows,
                                   const bool to_rows) const
{
  std::vector<Index> places(count);
  for (Size k = 0; k < count; ++k)
    places[k] = order.places[elements[k]];
  const OnDevice<double> on_device(order.backend, rows, count * row_width(), !to_rows);
  for_rows(order.backend, count,
           CopyPoints<Number>{const_cast<Number *>(data()), layout(), stride(), entries,
                              OnDevice(order.backend, places).data(), on_device.data(), to_rows});
  if (to_rows)
    on_device.download();
}

template <typename Number>
void PointArray<Number>::write(const Index *elements, const Size count, const double *rows)
{
  copy_rows(elements, count, const_cast<double *>(rows), false);
}

template <typename Number>
void PointArray<Number>::read(const Index *elements, const Size count, double *rows) const
{
  copy_rows(elements, count, rows, true);
}

template <typename Number>
void PointArray<Number>::in_pieces(
    const std::function<void(const std::vector<Index> &, double *)> &work) const
{
  const Size n = order.places.size(), width = std::max<Size>(1, row_width());
  const Size step = std::min(n, (Size(1) << 17U) / width + 1);
  std::vector<double> rows(step * width);
  std::vector<Index> elements;
  for (Size first = 0; first < n; first += step) {
    elements.resize(std::min(step, n - first));
    std::iota(elements.begin(), elements.end(), first);
    work(elements, rows.data());
  }
}

template <typename Number>
void PointArray<Number>::upload(const std::function<void(Index, double *)> &fill)
{
  in_pieces([&](const std::vector<Index> &elements, double *rows) {
    for (Size k = 0; k < elements.size(); ++k)
      fill(elements[k], rows + k * row_width());
    write(elements.data(), elements.size(), rows);
  });
}

template <typename Number>
void PointArray<Number>::download(const std::function<void(Index, const double *)> &take) const
{
  in_pieces([&](const std::vector<Index> &elements, double *rows) {
    read(elements.data(), elements.size(), rows);
    for (Size k = 0; k < elements.size(); ++k)
      take(elements[k], rows + k * row_width());
  });
}

template <typename Number>
template <typename Source>
void PointArray<Number>::average_from(const PointArray<Source> &source,
                                      const HostArray<Index> &first_sources)
{
  Backend &backend = order.backend;
  const Buffer<Index> firsts =
      order.arrange([&](const Index element) { return first_sources[element]; }, no_index);
  const Buffer<Index> n_sources = order.arrange(
      [&](const Index element) { return first_sources[element + 1] - first_sources[element]; }, 0U);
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
  copy_cells_from(source);
}

template <typename Number>
template <typename Source>
void PointArray<Number>::copy_cells_from(const PointArray<Source> &source)
{
  HostArray<Index> same(order.places.size() + 1);
  std::iota(same.begin(), same.end(), 0);
  average_from(source, same);
}

template class PointArray<float>;
template class PointArray<double>;

#define LOBATTO_INSTANTIATE(Number, Source)                                                        \
  template void PointArray<Number>::average_from(const PointArray<Source> &,                       \
                                                 const HostArray<Index> &);                        \
  template void PointArray<Number>::copy_cells_from(const PointArray<Source> &);                   \
  template void PointArray<Number>::copy_from(const PointArray<Source> &);
LOBATTO_INSTANTIATE(float, float)
LOBATTO_INSTANTIATE(float, double)
LOBATTO_INSTANTIATE(double, float)
LOBATTO_INSTANTIATE(double, double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
