#pragma once

#include "algebra/gathering.h"
#include "mesh/boundary.h"
#include "mesh/mesh.h"

namespace lobatto::internal
{
/// The way of a mesh's cells to their hosts, which sort them depth first. That joins the families
/// and bricks that the ranks had split. Calls that move data are collective.
class CellGathering : public Gathering
{
public:
  CellGathering(Gathering ranks, const Mesh &spread);

  /// On a host, the number that each cell has now, in the order of arrival.
  const HostArray<Index> &new_cells() const { return cells_by_arrival; }
  Index new_cell(const int rank, const Size cell) const
  {
    return cells_by_arrival[first_arrivals[rank] + cell];
  }

  /// An item for each cell.
  template <typename Array>
  Array move(const Array &items) const
  {
    using T = typename Array::value_type;
    Array gathered = communicator().agree_on([&] { return Array(cells_by_arrival.size()); });
    collect(rows_of_type<T>(
        items.size(), 1,
        [&](const Size first, const Size count, T *to) { std::copy_n(&items[first], count, to); },
        [&](const Size first, const Size count, const T *from) {
          for (Size k = 0; k < count; ++k)
            gathered[cells_by_arrival[first + k]] = from[k];
        }));
    return gathered;
  }

  /// The cells on `device`, with no boundary, materials or user's indices. All ranks' serve `rule`,
  /// and know their curved cells in the same way.
  std::shared_ptr<const Mesh> move_mesh(const Mesh &spread, std::shared_ptr<Backend> device,
                                        const Rule &rule) const;

private:
  CellShapes move_shapes(const CellShapes &spread, const Rule &rule) const;

  /// By rank.
  std::vector<Size> first_arrivals;
  HostArray<Index> cells_by_arrival;
};
} // namespace lobatto::internal
