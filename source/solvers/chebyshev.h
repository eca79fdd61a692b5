#pragma once

#include "algebra/linear_map.h"
#include "solvers/chebyshev_steps.h"
#include "solvers/smoother.h"

#include <memory>
#include <utility>
#include <vector>

namespace lobatto::internal
{
/// The Chebyshev iteration over an inner preconditioner P. If that is a `DiagonalMap`, each step is
/// fused into the product; of a `ScaledMap`, the diagonals are. Calls are collective.
template <typename Number>
class ChebyshevSmoother final : public Smoother<Number>
{
public:
  /// The error polynomial has `degree`, and is small on `interval` of the spectrum of P A.
  ChebyshevSmoother(std::shared_ptr<LinearMap<Number>> matrix,
                    std::unique_ptr<LinearMap<Number>> inner, ChebyshevData::Kind kind,
                    unsigned int degree, std::pair<double, double> interval);

  void smooth(Iterates<Number> &x, const Number *rhs, bool from_zero) override;

  const std::pair<double, double> interval;

private:
  void start_from_zero(Number *x, const Number *rhs);
  void advance(Update<Number> update, const Number *x);
  void correct(const Update<Number> &update, const Number *x, const Number *unscaled);

  std::shared_ptr<LinearMap<Number>> matrix;
  std::unique_ptr<LinearMap<Number>> inner;
  // `inner`, if it is one.
  const DiagonalMap<Number> *diagonal;
  ScaledMap<Number> *scaled;
  std::vector<ChebyshevStep> steps;
  /// Only for steps that are not fused.
  Buffer<Number> residual, correction;
};
} // namespace lobatto::internal
