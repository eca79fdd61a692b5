#pragma once

// From what a user gives as a coefficient to numbers on a space. Nothing here communicates,
// unless it says so.

#include "operators/form.h"
#include "space/function_space.h"

#include <functional>
#include <map>
#include <variant>
#include <vector>

namespace lobatto::internal
{
/// What a `Coefficient` holds.
struct CoefficientSource
{
  struct Constants
  {
    std::vector<double> entries;
  };
  using ByMaterial = std::map<unsigned int, double>;
  struct ByActiveCell
  {
    std::vector<double> values;
  };
  /// Takes [point][coordinate] and fills [point][entry].
  using Formula = std::function<void(const std::vector<double> &, std::vector<double> &)>;
  template <typename Number>
  struct AtPoints
  {
    std::shared_ptr<const FunctionSpace> space;
    std::shared_ptr<const PointArray<Number>> array;
  };

  Index n_entries;
  /// 0 if it fits any dimension.
  int dim;
  std::variant<Constants, ByMaterial, ByActiveCell, Formula, AtPoints<float>, AtPoints<double>>
      data;
};

/// One entry for each of the source's. Throws if one is not finite.
template <typename Number>
std::vector<CoefficientEntry<Number>> evaluate_on_cells(const CoefficientSource &source,
                                                        const FunctionSpace &space);

/// The same, with all entries at the points.
template <typename Number>
std::shared_ptr<const PointArray<Number>> evaluate_at_points(const CoefficientSource &source,
                                                             const FunctionSpace &space);

/// Throws unless some rank has a face with this boundary id. Collective.
void require_boundary_id(const FunctionSpace &space, unsigned int boundary_id);

/// Appends the faces with this boundary id. A scalar fills all of `integrand.n_entries`.
void evaluate_on_boundary(const CoefficientSource &source, const FunctionSpace &space,
                          unsigned int boundary_id, BoundaryIntegrand &integrand);

/// Whether the first dim² entries are a symmetric tensor everywhere, up to round-off.
template <typename Number>
bool is_symmetric_tensor(const std::vector<CoefficientEntry<Number>> &entries, int dim);
} // namespace lobatto::internal
