#pragma once

#include <lobatto/space.h>

#include <memory>
#include <vector>

namespace lobatto
{
/// Numbers at the quadrature points of this rank's cells, in a device's memory.
///
/// On the host, entry k of point q of cell c is at `(c * n_points_per_cell() + q) * n_entries() +
/// k`. Cells count the locally owned cells in the order of `active_cell_iterators()`, and points
/// are in the order of `Quadrature<dim>(quadrature_1d)`.
template <typename Number>
class PointValues
{
public:
  PointValues() = default;

  /// Zeros, `n_entries` to a point. Collective.
  PointValues(const Space &space, unsigned int n_entries);

  /// A copy has its own numbers. Collective.
  PointValues(const PointValues &other);
  PointValues &operator=(const PointValues &other);
  PointValues(PointValues &&other) noexcept = default;
  PointValues &operator=(PointValues &&other) noexcept = default;
  ~PointValues() = default;

  std::size_t n_cells() const;
  unsigned int n_points_per_cell() const;
  unsigned int n_entries() const;

  /// Collective on a shared device, like `copy_to`.
  void copy_from(const std::vector<Number> &source);

  /// Resizes `destination`.
  void copy_to(std::vector<Number> &destination) const;

private:
  friend struct internal::Access;

  std::shared_ptr<const internal::FunctionSpace> space;
  std::shared_ptr<internal::PointArray<Number>> shared;
};
} // namespace lobatto
