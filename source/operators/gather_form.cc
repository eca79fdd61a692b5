#include "operators/gather_form.h"

#include <map>
#include <numeric>

namespace lobatto::internal
{
template <typename Number>
void gather_entry(CoefficientEntry<Number> &entry, const Size n_cells,
                  const CellGathering &gathering)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  const Communicator &ranks = gathering.communicator();
  const double largest = ranks.max(entry.constant);
  if (!ranks.any(entry.varies == Varies::by_cell || entry.constant != largest))
    return;
  if (entry.varies == Varies::never)
    entry = {Varies::by_cell, 0, std::vector<double>(n_cells, entry.constant)};
  entry.by_cell = gathering.move(entry.by_cell);
}

template <typename Number>
void gather_points(PointArray<Number> &target, const Size n_cells, const CellGathering &gathering,
                   const std::function<void(Size, Size, double *)> &fill)
{
  gathering.collect(
      rows_of_type<double>(n_cells, target.row_width(), fill,
                           [&](const Size first, const Size count, const double *rows) {
                             target.write(&gathering.new_cells()[first], count, rows);
                           }));
}

void gather_faces(BoundaryIntegrand &integrand, const CellGathering &gathering)
{
  const auto faces = gathering.send_to_host(std::exchange(integrand.faces, {}));
  for (int rank = 0; rank < static_cast<int>(faces.size()); ++rank)
    for (const auto &[cell, number] : faces[rank])
      integrand.faces.push_back({gathering.new_cell(rank, cell), number});
  gathering.concatenate(std::exchange(integrand.values, {}), integrand.values);
}

template <typename Number>
void gather_form(Form<Number> &form, const Size n_cells, const CellGathering &gathering,
                 const ElementOrder &order)
{
  const Communicator &ranks = gathering.communicator();
  for (BoundaryIntegrand &integrand : form.boundary)
    gather_faces(integrand, gathering);
  std::map<std::shared_ptr<const PointArray<Number>>, std::shared_ptr<PointArray<Number>>> moved;
  for (CoefficientEntry<Number> &entry : form.cells.coefficients) {
    if (!entry.by_point) {
      gather_entry(entry, n_cells, gathering);
      continue;
    }
    const PointArray<Number> &spread = *entry.by_point;
    auto &array = moved[entry.by_point];
    if (!array) {
      ranks.agree([&] {
        array = std::make_shared<PointArray<Number>>(order, spread.rule, spread.n_entries());
      });
      gather_points(*array, n_cells, gathering,
                    [&](const Size first, const Size count, double *rows) {
                      std::vector<Index> cells(count);
                      std::iota(cells.begin(), cells.end(), first);
                      spread.read(cells.data(), count, rows);
                    });
    }
    entry.by_point = array;
  }
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template void gather_entry(CoefficientEntry<Number> &, Size, const CellGathering &);             \
  template void gather_points(PointArray<Number> &, Size, const CellGathering &,                   \
                              const std::function<void(Size, Size, double *)> &);                  \
  template void gather_form(Form<Number> &, Size, const CellGathering &, const ElementOrder &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
