#pragma once

#include "operators/element_integral.h"
#include "operators/kronecker_integral.h"
#include "solvers/linear_map.h"

#include <functional>
#include <memory>

namespace lobatto::internal
{
/// Cᵀ K C on the free DoFs of a level, and the identity on the constrained ones. Calls are
/// collective unless they say otherwise.
template <typename Number>
class LevelOperator final : public LinearMap<Number>
{
public:
  LevelOperator(std::shared_ptr<const Level> level, Integrand<Number> integrand);

  /// The point function stays the same. If it throws, the operator is unchanged.
  void replace_integrand(Integrand<Number> integrand);

  const std::shared_ptr<const Level> &level() const { return shared_level; }
  const Integrand<Number> &integrand() const { return current; }
  const std::shared_ptr<const VectorLayout> &layout() const override { return level()->layout; }

  void require_linear(const char *user) const;
  void require_symmetric(const char *user) const override;

  void multiply(Number *dst, const Number *x) override;
  void multiply_and_update(const Update<Number> &update, const Number *x) override;
  void compute_diagonal(Number *diagonal) override;
  void fill_start_vector(Number *vector) override;

  /// dst = Cᵀ K(field), for the field as it is stored.
  void evaluate_residual(Number *dst, const Number *field);

  /// Calls `visit(integral, lists)` for the cells, and for the faces with Robin terms. Not
  /// collective.
  void for_each_integral(
      const std::function<void(ElementIntegral<Number> &, const ResolvedLists &)> &visit);

private:
  void sum_products(bool fused, const Number *x, const Destination<Number> &destination);

  std::shared_ptr<const Level> shared_level;
  Integrand<Number> current;
  std::unique_ptr<Halo<Number>> halo;
  std::unique_ptr<ElementIntegral<Number>> cells;
  std::unique_ptr<KroneckerIntegral<Number>> kronecker;
  std::unique_ptr<FaceIntegral<Number>> robin;
  /// The entries that fused products sum. Zero between uses.
  Buffer<Number> shared_sums;
};
} // namespace lobatto::internal
