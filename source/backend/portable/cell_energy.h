#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// What some physics makes of the simplest functions on a cell. For diffusion, `along` is the
/// diagonal of the mean of det J · J⁻¹ a J⁻ᵀ: large along the cell's short edges, and along the
/// strong direction of a.
struct CellEnergy
{
  /// Of the function ξ_d. Zero beyond the dimension.
  double along[3];
  /// The products of the two functions other than ξ_d.
  double mixed[3];
  /// Of the function 1.
  double mass;
};

/// A cell's energies over all components, which do not change when it is turned in space.
struct CellCharacter
{
  CellCharacter(const CellEnergy *components, const Index n_components, const int dim,
                const int degree)
      : dim(dim)
  {
    // Beside the roughest functions of a high degree, the mass counts for little.
    double floor = 0;
    for (Index c = 0; c < n_components; ++c) {
      floor += components[c].mass / (4 * degree * degree);
      for (int d = 0; d < 3; ++d) {
        along[d] += components[c].along[d];
        mixed[d] += components[c].mixed[d];
      }
    }
    for (int d = 0; d < dim; ++d)
      along[d] += floor;
    strong_axis = along[2] > along[0] && along[2] > along[1] ? 2 : along[1] > along[0] ? 1 : 0;
    const double a = along[(strong_axis + 1) % 3], b = along[(strong_axis + 2) % 3];
    strongest = along[strong_axis];
    second = dim == 1 ? strongest : a > b ? a : b;
    weakest = dim < 3 ? second : a > b ? b : a;
  }

  /// For a box, the square of its aspect ratio: the middle edge over the shortest.
  double stretch() const { return strongest / second; }

  /// The same for the longest edge over the middle one.
  double slenderness() const { return second / weakest; }

  /// 1 if the axes are orthogonal in the physics' own measure, and near 0 if they are skew.
  double squareness() const
  {
    double cosines[3], result = 1;
    for (int d = 0; d < 3; ++d) {
      const double a = along[(d + 1) % 3], b = along[(d + 2) % 3];
      cosines[d] = a > 0 && b > 0 ? mixed[d] / square_root(a) / square_root(b) : 0;
      result -= cosines[d] * cosines[d];
    }
    return result + 2 * cosines[0] * cosines[1] * cosines[2];
  }

  /// The axis that lines follow in this cell, or -1.
  int line_axis() const { return dim == 1 || stretch() >= 2 ? strong_axis : -1; }

  int dim, strong_axis;
  double along[3] = {}, mixed[3] = {};
  double strongest, second, weakest;
};

/// [cell][component]
struct EnergiesView
{
  const CellEnergy *energies;
  Index n_components;
  int dim, degree;

  const CellEnergy &operator()(const Size cell, const Index component) const
  {
    return energies[cell * n_components + component];
  }

  CellCharacter character(const Size cell) const
  {
    return {energies + cell * n_components, n_components, dim, degree};
  }
};
} // namespace lobatto::internal
