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

template <typename Number>
void ScaledMap<Number>::multiply(Number *dst, const Number *x)
{
  const VectorLayout &layout = *this->range;
  for_each(layout.backend(), layout.n_owned, Multiply<Number>{dst, x, before, 1});
  for_each(
      layout.backend(), layout.n_owned,
      UpdateWithCorrection<Number>{{dst, nullptr, nullptr, 1}, nullptr, multiply_core(dst), after});
}

template class ScaledMap<float>;
template class ScaledMap<double>;
template class LinearMap<float>;
template class LinearMap<double>;
template class DiagonalMap<float>;
template class DiagonalMap<double>;
} // namespace lobatto::internal
