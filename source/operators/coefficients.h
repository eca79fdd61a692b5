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

using SharedSource = std::shared_ptr<const CoefficientSource>;

bool is_constant_on_cells(const CoefficientSource &source);

/// One entry for each of the source's, all `at_points` or else as compact as they can be. Throws if
/// one is not finite. Collective.
template <typename Number>
std::vector<CoefficientEntry<Number>> evaluate_on_cells(const CoefficientSource &source,
                                                        const FunctionSpace &space,
                                                        bool at_points = false);

/// An entry for each coordinate of the points. The space keeps them. Collective.
template <typename Number>
std::vector<CoefficientEntry<Number>> positions_on_cells(const FunctionSpace &space);

/// [point][entry], at these positions on a face of one of the user's cells.
void evaluate_on_face(const CoefficientSource &source, const FunctionSpace &space, Index cell,
                      const std::vector<double> &positions, std::vector<double> &values);

/// The same for a number, a tensor or a function, anywhere.
void evaluate_anywhere(const CoefficientSource &source, const FunctionSpace &space,
                       const std::vector<double> &positions, std::vector<double> &values);

/// Throws unless a field on `other` can be a coefficient on `space`.
void require_same_points(const FunctionSpace &other, const FunctionSpace &space);

/// Whether the first dim² entries are a symmetric tensor everywhere, up to round-off.
template <typename Number>
bool is_symmetric_tensor(const std::vector<CoefficientEntry<Number>> &entries, int dim);
} // namespace lobatto::internal
