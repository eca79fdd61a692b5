#pragma once

#include "multigrid/assembled_levels.h"
#include "operators/cell_energies.h"

namespace lobatto::internal
{
/// The lines of DoFs through a thin body. Its coarse level keeps the degree along the body, since
/// a lower one locks in bending, and has the quadratic polynomials on each fibre. Calls are
/// collective.
class Fibres
{
public:
  /// Fibres follow the cells' `line_axis`. `space` must outlive the object.
  Fibres(const FunctionSpace &space, const CellEnergies &energies);

  /// Whether most fibres are free to move, and no longer than their cells are wide.
  bool cross_a_thin_body() const;

  /// One level, on rank 0, for a sparse direct solver.
  AssembledLevels coarsen(const MatrixFreeOperator<double> &matrix) const;

  GlobalIndex n_coarse_unknowns = 0;

private:
  /// A row of the prolongation: the first `count` of 1, s and 2 s² - 1, in consecutive columns.
  struct Row
  {
    double weight(const Index k) const { return k == 0 ? 1 : k == 1 ? s : 2 * s * s - 1; }

    Index first = 0, count = 0;
    double s = 0;
  };

  std::vector<MatrixEntry> galerkin_product(const MatrixFreeOperator<double> &matrix) const;

  const FunctionSpace &space;
  /// By position, ghosts included.
  std::vector<Row> rows;
  double mean_aspect = 1, mean_layers = 1, held_share = 0;
};
} // namespace lobatto::internal
