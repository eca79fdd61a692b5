#pragma once

#include "operators/point_array.h"
#include "setup/faces.h"
#include "setup/gathering.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
/// One scalar coefficient on a level, in the most compact form that it has.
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

/// Physics with its coefficients evaluated on a level.
template <typename Number>
struct Integrand
{
  const PointFunction *function = nullptr;
  std::vector<CoefficientEntry<Number>> coefficients;
  FaceData robin;
  /// Both the point function and the coefficients' values allow it.
  bool symmetric = false;
};

/// Whether the function is the built-in a ∇u·∇v + c u v with a scalar `a`, or one of its two terms.
bool is_isotropic(const PointFunction &function);

bool has_tensor_diffusion(const PointFunction &function);

/// The integrand on a level whose cell c covers the fine cells from `first_child[c]` to before
/// `first_child[c + 1]`. That may be the fine level itself, for another number type.
template <typename Number, typename FineNumber>
Integrand<Number> average_integrand(const Integrand<FineNumber> &integrand, const Level &fine,
                                    const Level &coarse, const std::vector<Index> &first_child);

/// The same integrand on the level that `gathering` has made of `spread`. Collective.
template <typename Number>
Integrand<Number> gather_integrand(Integrand<Number> integrand, const Gathering &gathering,
                                   const Level &spread, const Level &gathered);
} // namespace lobatto::internal
