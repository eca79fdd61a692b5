#pragma once

// Coefficients follow their cells to the hosts. All calls are collective.

#include "mesh/cell_gathering.h"
#include "operators/form.h"

namespace lobatto::internal
{
/// For an entry that is not at the points, on this rank's `n_cells`. Ranks may have different
/// constants, or constants beside values for each cell.
template <typename Number>
void gather_entry(CoefficientEntry<Number> &entry, Size n_cells, const CellGathering &gathering);

/// Fills `target`, which is on the gathered cells. `fill(first, count, rows)` gives the rows of
/// this rank's `n_cells`.
template <typename Number>
void gather_points(PointArray<Number> &target, Size n_cells, const CellGathering &gathering,
                   const std::function<void(Size, Size, double *)> &fill);

void gather_faces(BoundaryIntegrand &integrand, const CellGathering &gathering);

/// All of a form, from `n_cells` here to those of `order`.
template <typename Number>
void gather_form(Form<Number> &form, Size n_cells, const CellGathering &gathering,
                 const ElementOrder &order);
} // namespace lobatto::internal
