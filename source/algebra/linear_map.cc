#include "algebra/linear_map.h"

#include "backend/elementwise/solver_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"

namespace lobatto::internal
{
template <typename Number>
void LinearMap<Number>::multiply_and_update(const Update<Number> &update, const Number *x)
{
  if (!product)
    product = range->allocate<Number>();
  multiply(product->data(), x);
  for_each(range->backend(), range->n_owned, UpdateWithProduct<Number>{update, x, product->data()});
}

template <typename Number>
void DiagonalMap<Number>::multiply(Number *dst, const Number *x)
{
  for_each(this->range->backend(), entries.size(), Multiply<Number>{dst, x, entries.data(), 1});
}

template class LinearMap<float>;
template class LinearMap<double>;
template class DiagonalMap<float>;
template class DiagonalMap<double>;
} // namespace lobatto::internal
