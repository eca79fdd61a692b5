#pragma once

#include "backend/point_function.h"
#include "mesh/boundary.h"
#include "mesh/point_array.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
/// One scalar coefficient on a space, in the most compact form that it has.
template <typename Number>
struct CoefficientEntry
{
  enum class Varies { never, by_cell, by_point };

  /// Not for `by_point`.
  double on_cell(const Index cell) const
  {
    return varies == Varies::never ? constant : by_cell[cell];
  }

  Varies varies = Varies::never;
  double constant = 0;
  std::vector<double> by_cell = {};
  std::shared_ptr<const PointArray<Number>> by_point = nullptr;
  /// Which entry of `by_point`.
  Index entry = 0;
};

/// An entry for each of the array's.
template <typename Number>
std::vector<CoefficientEntry<Number>>
entries_of(const std::shared_ptr<const PointArray<Number>> &array)
{
  std::vector<CoefficientEntry<Number>> entries;
  for (Index k = 0; k < array->n_entries(); ++k)
    entries.push_back({CoefficientEntry<Number>::Varies::by_point, 0, {}, array, k});
  return entries;
}

/// A point function on all cells. Scalar physics may have its coefficients once for each component,
/// as the entries of one array.
template <typename Number>
struct CellIntegrand
{
  const PointFunction *function = nullptr;
  std::vector<CoefficientEntry<Number>> coefficients;
};

/// A scalar point function with one coefficient, on some boundary faces.
struct BoundaryIntegrand
{
  const PointFunction *function = nullptr;
  /// 1, or one for each component.
  Index n_entries = 1;
  std::vector<Face> faces = {};
  /// The coefficient times the faces' density, [face][point][entry].
  std::vector<double> values = {};
};

/// A sum of integrals, with their coefficients evaluated on a space. All ranks have the same ones,
/// and the same coefficients at the points.
template <typename Number>
struct Form
{
  CellIntegrand<Number> cells;
  std::vector<BoundaryIntegrand> boundary = {};
  /// Both the point function and the coefficients' values allow it.
  bool symmetric = false;
};
} // namespace lobatto::internal
