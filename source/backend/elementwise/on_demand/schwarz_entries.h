#pragma once

#include "backend/portable/cell_energy.h"
#include "backend/portable/local_vector.h"
#include "backend/portable/point_layout.h"
#include "backend/portable/reduction.h"

namespace lobatto::internal
{
/// Models each cell as Σ_d g_d (K along d, M along the others) + m M, with factors that add up
/// to 1. Writes the model's inverse eigenvalues, and adds its diagonal to `sums`, or ones if it
/// `counts`. A row is a place.
template <typename Number>
struct ModelCells
{
  EnergiesView energies;
  const Index *cells, *indices;
  /// Along an axis: the eigenvalues of M⁻¹K, and the diagonals of M and K.
  const double *eigenvalues, *masses, *stiffnesses;
  PointLayout layout;
  Size component_stride;
  Number *inverse_eigenvalues;
  LocalVector<Number> sums;
  bool counts;

  void operator()(const Size place, const Columns columns) const
  {
    if (cells[place] == no_index)
      return;
    const Index n = layout.n_points_1d;
    for (Index c = 0; c < energies.n_components; ++c) {
      const CellEnergy &energy = energies(cells[place], c);
      const double total = energy.along[0] + energy.along[1] + energy.along[2] + energy.mass;
      const Index *list = indices + (place * energies.n_components + c) * layout.n_points;
      for (Index i = columns.first; i < layout.n_points; i += columns.step) {
        double eigenvalue = total > 0 ? energy.mass / total : 1, ratio = eigenvalue, volume = 1;
        for (Index d = 0, rest = i; total > 0 && d < Index(energies.dim); ++d, rest /= n) {
          eigenvalue += energy.along[d] / total * eigenvalues[rest % n];
          ratio += energy.along[d] / total * stiffnesses[rest % n] / masses[rest % n];
          volume *= masses[rest % n];
        }
        inverse_eigenvalues[c * component_stride + layout.position(place, i)] =
            static_cast<Number>(1 / eigenvalue);
        if (list[i] != no_index)
          atomic_add(&sums[list[i]], static_cast<Number>(counts ? 1 : ratio * volume));
      }
    }
  }
};

/// The scaling that gives the models the true diagonal, times 1/√multiplicity. It replaces the
/// sum of the models' diagonals.
template <typename Number>
struct ScaleModels
{
  Number *scales;
  const Number *multiplicity, *inverse_diagonal;
  const unsigned char *is_constrained;

  void operator()(const Size i) const
  {
    const bool is_modelled = is_constrained[i] == 0 && multiplicity[i] > 0 && scales[i] > 0;
    scales[i] = static_cast<Number>(
        is_modelled ? square_root(double(scales[i]) * inverse_diagonal[i]) / multiplicity[i]
                    : square_root(inverse_diagonal[i]));
  }
};
} // namespace lobatto::internal
