#include <lobatto/point_values.h>

#include "api/point_arrays.h"
#include "operators/gather_form.h"
#include "space/function_space.h"

#include <algorithm>
#include <numeric>

namespace lobatto
{
using namespace internal;

namespace
{
/// For each cell of the mesh, its number in the order of `active_cell_iterators()`.
std::vector<Index> user_order(const Mesh &mesh)
{
  const std::vector<unsigned int> &active = mesh.user.cell_indices;
  std::vector<Index> cells(active.size()), numbers(active.size());
  std::iota(cells.begin(), cells.end(), 0);
  std::sort(cells.begin(), cells.end(),
            [&](const Index a, const Index b) { return active[a] < active[b]; });
  for (Index k = 0; k < cells.size(); ++k)
    numbers[cells[k]] = k;
  return numbers;
}
} // namespace

template <typename Number>
PointValues<Number>::PointValues(const Space &owner, const unsigned int n_entries)
    : space(function_space_of(owner))
{
  space->communicator().agree([&] {
    shared =
        std::make_shared<PointArray<Number>>(space->cells->order, space->basis.rule, n_entries);
  });
}

template <typename Number>
PointValues<Number>::PointValues(const PointValues &other) : space(other.space)
{
  if (other.shared)
    space->communicator().agree([&] {
      shared = std::make_shared<PointArray<Number>>(space->cells->order, space->basis.rule,
                                                    other.n_entries());
      shared->copy_from(*other.shared);
    });
}

template <typename Number>
PointValues<Number> &PointValues<Number>::operator=(const PointValues &other)
{
  if (this != &other)
    *this = PointValues(other);
  return *this;
}

template <typename Number>
std::size_t PointValues<Number>::n_cells() const
{
  return shared ? space->user_mesh().n_cells() : 0;
}

template <typename Number>
unsigned int PointValues<Number>::n_points_per_cell() const
{
  return shared ? shared->n_points() : 0;
}

template <typename Number>
unsigned int PointValues<Number>::n_entries() const
{
  return shared ? shared->n_entries() : 0;
}

template <typename Number>
void PointValues<Number>::copy_from(const std::vector<Number> &source)
{
  PointArray<Number> &target = array_of(*this);
  const Size width = Size(n_points_per_cell()) * n_entries();
  space->communicator().agree_if_shared([&] {
    require(source.size() == n_cells() * width, "The PointValues hold ", n_cells() * width,
            " numbers, but the source has ", source.size(), ".");
  });
  const std::vector<Index> numbers = user_order(space->user_mesh());
  const auto fill = [&](const Index cell, double *row) {
    std::copy_n(source.data() + numbers[cell] * width, width, row);
  };
  if (!space->origin)
    return target.upload(fill);
  gather_points(target, n_cells(), space->origin->gathering,
                [&](const Size first, const Size count, double *rows) {
                  for (Size k = 0; k < count; ++k)
                    fill(first + k, rows + k * width);
                });
}

template <typename Number>
void PointValues<Number>::copy_to(std::vector<Number> &destination) const
{
  const PointArray<Number> &source = array_of(*this);
  const Size width = Size(n_points_per_cell()) * n_entries();
  destination.resize(n_cells() * width);
  const std::vector<Index> numbers = user_order(space->user_mesh());
  const auto take = [&](const Index cell, const double *row) {
    std::copy_n(row, width, destination.data() + numbers[cell] * width);
  };
  if (!space->origin)
    return source.download(take);
  space->communicator().distribute(rows_of_type<double>(
      n_cells(), width,
      [&](const Size first, const Size count, double *rows) {
        source.read(&space->origin->gathering.new_cells()[first], count, rows);
      },
      [&](const Size first, const Size count, const double *rows) {
        for (Size k = 0; k < count; ++k)
          take(first + k, rows + k * width);
      }));
}

template class PointValues<float>;
template class PointValues<double>;
} // namespace lobatto
