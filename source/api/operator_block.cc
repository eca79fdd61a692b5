#include <lobatto/operator_block.h>

#include "api/arguments.h"
#include "coupled/blocks.h"

namespace lobatto
{
using namespace internal;

template <typename Number>
OperatorBlock<Number>::OperatorBlock(const Operator<Number> &matrix, const Space &rows,
                                     const Space &columns)
    : whole(Access::system_matrix(matrix)), rows(rows), columns(columns)
{
  whole->require_linear("A block");
  require_subspace(rows, *whole->space);
  require_subspace(columns, *whole->space);
  product = std::make_shared<BlockProduct<Number>>(*whole->space);
}

template <typename Number>
void OperatorBlock<Number>::multiply(MatrixFreeOperator<Number> &matrix, const Space &range,
                                     Vector<Number> &dst, const Space &domain,
                                     const Vector<Number> &src) const
{
  require_layout(dst, *function_space_of(range)->layout(), "destination vector");
  require_layout(src, *function_space_of(domain)->layout(), "source vector");
  matrix.require_linear("A block");
  product->clear();
  product->put(*function_space_of(domain), src.data());
  product->multiply(matrix);
  product->take(*function_space_of(range), dst.data());
}

template <typename Number>
void OperatorBlock<Number>::vmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  multiply(*unless_moved_from(whole, "OperatorBlock"), rows, dst, columns, src);
}

template <typename Number>
void OperatorBlock<Number>::Tvmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  const bool is_symmetric = unless_moved_from(whole, "OperatorBlock")->is_symmetric();
  multiply(is_symmetric ? *whole : *whole->transposed(), columns, dst, rows, src);
}

template class OperatorBlock<float>;
template class OperatorBlock<double>;
} // namespace lobatto
