#pragma once

// From what a user gives as a coefficient to numbers on a space. Each rank evaluates it on the
// cells that it has in the user's program.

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

/// One entry for each of the source's, all `at_points` or else as compact as they can be. Throws if
/// one is not finite. Collective.
template <typename Number>
std::vector<CoefficientEntry<Number>> evaluate_on_cells(const CoefficientSource &source,
                                                        const FunctionSpace &space,
                                                        bool at_points = false);

/// By boundary id.
using BoundarySources = std::vector<std::pair<unsigned int, const CoefficientSource *>>;

/// Adds the faces with these ids, each of which some rank must have. A scalar fills all of
/// `integrand.n_entries`. Collective.
void evaluate_on_boundary(const BoundarySources &sources, const FunctionSpace &space,
                          BoundaryIntegrand &integrand);

/// Whether the first dim² entries are a symmetric tensor everywhere, up to round-off.
template <typename Number>
bool is_symmetric_tensor(const std::vector<CoefficientEntry<Number>> &entries, int dim);
} // namespace lobatto::internal
