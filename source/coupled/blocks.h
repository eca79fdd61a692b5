#pragma once

// The parts of an operator on subspaces. All calls are collective.

#include "operators/matrix_free_operator.h"

namespace lobatto::internal
{
/// A form of `whole`, with its coefficients in the order of the subspace's cells.
template <typename Number>
Form<Number> move_form(const Form<Number> &form, const FunctionSpace &whole,
                       const std::shared_ptr<const FunctionSpace> &subspace);

/// The same for its diagonal block.
template <typename Number>
Form<Number> form_of_block(const Form<Number> &form, const FunctionSpace &whole,
                           const std::shared_ptr<const FunctionSpace> &subspace);

/// Multiplies with any block, by way of the whole operator.
template <typename Number>
class BlockProduct
{
public:
  explicit BlockProduct(const FunctionSpace &whole);

  /// The vector to multiply is zero, but for the parts that `put` gives after this.
  void clear() { input.set_zero(); }
  void put(const FunctionSpace &columns, const Number *part);
  void multiply(MatrixFreeOperator<Number> &matrix)
  {
    matrix.multiply(output.data(), input.data());
  }
  void take(const FunctionSpace &rows, Number *part) const;

private:
  Buffer<Number> input, output;
};
} // namespace lobatto::internal
