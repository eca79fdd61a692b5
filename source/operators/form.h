#pragma once

#include "backend/point_function.h"
#include "mesh/boundary.h"
#include "mesh/point_array.h"

#include <algorithm>
#include <memory>
#include <set>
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
  /// For scalar physics on several components: how many entries further that of the next lies.
  Index component_step = 0;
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
  /// All its inputs.
  std::vector<CoefficientEntry<Number>> coefficients;
  double time = 0;

  bool has_constant_coefficients() const
  {
    return std::all_of(coefficients.begin(), coefficients.end(), [](const auto &entry) {
      return entry.varies == CoefficientEntry<Number>::Varies::never;
    });
  }
};

/// A point function on the reference faces of some boundary faces. Its first coefficient has the
/// faces' density as a factor.
struct BoundaryIntegrand
{
  const PointFunction *function = nullptr;
  /// It acts on the first so many of the space's.
  Index n_components = 1;
  /// Its inputs; for scalar physics perhaps once for each component.
  Index n_entries = 1;
  std::vector<Face> faces = {};
  /// [face][point][entry]
  std::vector<double> values = {};
  double time = 0;

  /// `dim` is that of the cells.
  const PointTraits &traits(const int dim) const { return function->traits(larger(1, dim - 1)); }

  /// How many inputs after the first are gradients of the face's own coordinates: see `OnFace`.
  int n_slopes(const int dim) const
  {
    return traits(dim).reads_gradient || traits(dim).tests_gradient ? (dim - 1) * dim : 0;
  }
};

class FaceSelection;

/// A point function on the reference faces of a discontinuous space, whose components are the
/// traces of both sides.
template <typename Number>
struct FaceIntegrand : CellIntegrand<Number>
{
  /// `dim` is that of the cells.
  const PointTraits &traits(const int dim) const
  {
    return this->function->traits(larger(1, dim - 1));
  }

  std::shared_ptr<const FaceSelection> faces;
  /// As in `TraceLayout`.
  Index n_kinds;
  /// It is linear, and its last inputs are added to the outside's values.
  bool takes_values;
};

/// What couples the cells of a discontinuous space.
template <typename Number>
struct Fluxes
{
  std::vector<FaceIntegrand<Number>> integrands = {};
  /// Unless it is zero, those leave the interior-penalty terms between boxes to the cells' kernel,
  /// and this is the factor of their τ.
  double box_penalty = 0;

  std::set<unsigned int> dirichlet_ids = {};
  /// The same functions on all faces with those ids, for loads.
  std::vector<FaceIntegrand<Number>> on_dirichlet = {};
};

/// A sum of integrals, with their coefficients evaluated on a space. All ranks have the same ones,
/// and the same coefficients at the points.
template <typename Number>
struct Form
{
  CellIntegrand<Number> cells;
  std::vector<BoundaryIntegrand> boundary = {};
  /// Both the point function on the cells and its coefficients' values allow it.
  bool symmetric = false;
  Fluxes<Number> fluxes = {};
};

/// Calls `visit` with each of a form's integrands but that on the cells.
template <typename AnyForm, typename Visit>
void for_face_integrands(AnyForm &form, const Visit &visit)
{
  std::for_each(form.boundary.begin(), form.boundary.end(), visit);
  std::for_each(form.fluxes.integrands.begin(), form.fluxes.integrands.end(), visit);
  std::for_each(form.fluxes.on_dirichlet.begin(), form.fluxes.on_dirichlet.end(), visit);
}

/// Of the whole sum.
template <typename Number>
bool is_symmetric(const Form<Number> &form, const int dim)
{
  bool result = form.symmetric;
  for_face_integrands(form,
                      [&](const auto &term) { result = result && term.traits(dim).symmetric; });
  return result;
}
} // namespace lobatto::internal
