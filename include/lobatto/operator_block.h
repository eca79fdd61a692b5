#pragma once

#include <lobatto/operator.h>

namespace lobatto
{
/// The rows of one `Space::subspace` and the columns of another, of an operator with linear
/// physics.
///
/// It follows the operator's `update`. A product costs one with the whole operator, so for a
/// diagonal block `Operator::block` is faster. Products are collective.
template <typename Number>
class OperatorBlock : public internal::Subscriptor
{
public:
  using value_type = Number;
  using size_type = dealii::types::global_dof_index;

  OperatorBlock(const Operator<Number> &matrix, const Space &rows, const Space &columns);

  size_type m() const { return rows.n_dofs(); }
  size_type n() const { return columns.n_dofs(); }

  void initialize_range_vector(Vector<Number> &vector) const { vector.reinit(rows); }
  void initialize_domain_vector(Vector<Number> &vector) const { vector.reinit(columns); }

  void vmult(Vector<Number> &dst, const Vector<Number> &src) const;
  void Tvmult(Vector<Number> &dst, const Vector<Number> &src) const;

private:
  void multiply(internal::MatrixFreeOperator<Number> &matrix, const Space &range,
                Vector<Number> &dst, const Space &domain, const Vector<Number> &src) const;

  std::shared_ptr<internal::MatrixFreeOperator<Number>> whole;
  Space rows, columns;
  std::shared_ptr<internal::BlockProduct<Number>> product;
};
} // namespace lobatto
