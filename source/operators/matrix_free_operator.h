#pragma once

#include "algebra/linear_map.h"
#include "operators/element_terms.h"
#include "space/summed_positions.h"

#include <memory>
#include <optional>

namespace lobatto::internal
{
/// The sum of its terms, Cᵀ K C, on the free DoFs of a space, and the identity on the constrained
/// ones. Calls are collective.
template <typename Number>
class MatrixFreeOperator final : public SystemMatrix<Number>
{
public:
  /// Leaves `finish_kernels` to the caller, who may ask for more of them first.
  MatrixFreeOperator(std::shared_ptr<const FunctionSpace> space, Form<Number> form);

  using FormRule = std::function<Form<Number>(const Form<Number> &)>;

  /// An operator on `target` whose form is, and stays, the `rule` of this one's.
  std::shared_ptr<MatrixFreeOperator> derive(std::shared_ptr<const FunctionSpace> target,
                                             FormRule rule);

  /// Built on first use.
  const std::shared_ptr<MatrixFreeOperator> &transposed();

  /// If it throws, the operator is unchanged, and so are those derived from it.
  void replace_form(Form<Number> form);

  void set_time(double time);

  const Form<Number> &form() const { return current_form; }
  const Terms<Number> &terms() const { return current_terms; }
  const PointTraits &traits() const { return current_form.cells.function->traits(space->dim()); }

  bool is_symmetric() const { return internal::is_symmetric(current_form, space->dim()); }
  void require_linear(const char *user) const;
  void require_symmetric(const char *user) const override;

  void multiply(Number *dst, const Number *x) override;
  void multiply_and_update(const Update<Number> &update, const Number *x) override;
  void compute_diagonal(Number *diagonal) override;
  void fill_start_vector(Number *vector) override;

  /// That of the terms on the boundary alone, and zero on constrained DoFs.
  void compute_boundary_diagonal(Number *diagonal);

  /// dst = Cᵀ K(field), for the field as it is stored.
  void evaluate_residual(Number *dst, const Number *field);

  const std::shared_ptr<const FunctionSpace> space;

private:
  /// Does all of `replace_form` that can fail, and appends the rest to `commits`.
  void prepare_form(Form<Number> form, std::vector<std::function<void()>> &commits);

  void sum_products(bool fused, const Number *x, const Destination<Number> &destination);

  /// dst = the sum of what `add` contributes on all ranks.
  void collect(Number *dst, const std::function<void(const LocalVector<Number> &)> &add);

  std::unique_ptr<Halo<Number>> halo;
  Form<Number> current_form;
  Terms<Number> current_terms;
  std::optional<SummedPositions> summed;
  /// The entries that fused products sum, from the lowest on. Zero between uses, but on a
  /// discontinuous space.
  Buffer<Number> shared_sums;
  std::vector<std::pair<std::weak_ptr<MatrixFreeOperator>, FormRule>> derived;
  std::shared_ptr<MatrixFreeOperator> transpose;
};
} // namespace lobatto::internal
