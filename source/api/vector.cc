#include <lobatto/vector.h>

#include <lobatto/space.h>

#include "algebra/norms.h"
#include "api/arguments.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "deal_ii/index_sets.h"
#include "space/function_space.h"

#include <deal.II/lac/vector_memory.templates.h>

namespace lobatto
{
using namespace internal;

namespace
{
/// The entries of `other`, which must fit `vector`.
template <typename Number>
const Number *operand(const Vector<Number> &vector, const Vector<Number> &other)
{
  require_layout(other, layout_of(vector), "other vector");
  return other.data();
}

template <typename Number, typename Body>
void for_entries(const Vector<Number> &vector, const Body &body)
{
  if (const auto &layout = Access::layout(vector))
    for_each(layout->backend(), layout->n_owned, body);
}

template <typename Number, typename Body>
std::array<double, Body::n_results> sum_entries(const Vector<Number> &vector, const Body &body)
{
  const auto &layout = Access::layout(vector);
  if (!layout)
    return {};
  auto sums = reduce(layout->backend(), layout->n_owned, body);
  layout->communicator.sum(sums.data(), sums.size());
  return sums;
}
} // namespace

template <typename Number>
Vector<Number>::Vector(const Vector &other)
{
  *this = other;
}

template <typename Number>
Vector<Number>::Vector(Vector &&other) noexcept
{
  swap(other);
}

template <typename Number>
Vector<Number>::~Vector()
{
  if (layout)
    layout->backend().release(values, memory_consumption());
}

template <typename Number>
Vector<Number>::Vector(const Space &space)
{
  reinit(space);
}

template <typename Number>
void Vector<Number>::reinit(const Space &space)
{
  allocate(function_space_of(space)->layout(), false);
}

template <typename Number>
template <typename OtherNumber>
void Vector<Number>::reinit(const Vector<OtherNumber> &other, const bool omit_zeroing_entries)
{
  allocate(Access::layout(other), omit_zeroing_entries);
}

template <typename Number>
void Vector<Number>::allocate(const Layout &wanted, const bool omit_zeroing_entries)
{
  const bool reusable = wanted && wanted->fits(layout.get());
  if (!reusable)
    Vector().swap(*this);
  if (!wanted)
    return;
  // A vector from deal.II's pool may fit on some ranks only, so those that have room wait too.
  Vector fresh;
  wanted->communicator.agree([&] {
    if (reusable)
      return;
    fresh.values =
        static_cast<Number *>(wanted->backend().allocate(sizeof(Number) * wanted->n_owned));
    fresh.layout = wanted;
  });
  if (!reusable)
    swap(fresh);
  layout = wanted;
  if (!omit_zeroing_entries)
    *this = Number(0);
}

template <typename Number>
void Vector<Number>::fit_to(const Layout &wanted)
{
  if (wanted && wanted->fits(layout.get()))
    layout = wanted;
  else
    allocate(wanted, true);
}

template <typename Number>
void Vector<Number>::swap(Vector &other) noexcept
{
  std::swap(layout, other.layout);
  std::swap(values, other.values);
}

template <typename Number>
Vector<Number> &Vector<Number>::operator=(const Vector &other)
{
  if (this == &other)
    return *this;
  fit_to(Access::layout(other));
  if (layout)
    layout->backend().copy(values, other.values, memory_consumption());
  return *this;
}

template <typename Number>
Vector<Number> &Vector<Number>::operator=(Vector &&other) noexcept
{
  swap(other);
  return *this;
}

template <typename Number>
template <typename OtherNumber>
Vector<Number> &Vector<Number>::operator=(const Vector<OtherNumber> &other)
{
  fit_to(Access::layout(other));
  for_entries(*this, ScaledCopy<Number, OtherNumber>{values, other.data(), 1.});
  return *this;
}

template <typename Number>
Vector<Number> &Vector<Number>::operator=(const Number value)
{
  if (value == 0 && layout)
    layout->backend().set_zero(values, memory_consumption());
  else
    for_entries(*this, Fill<Number>{values, value});
  return *this;
}

template <typename Number>
typename Vector<Number>::size_type Vector<Number>::size() const
{
  return layout ? layout->size : 0;
}

template <typename Number>
typename Vector<Number>::size_type Vector<Number>::locally_owned_size() const
{
  return layout ? layout->user_owned.size() : 0;
}

template <typename Number>
dealii::IndexSet Vector<Number>::locally_owned_elements() const
{
  return layout ? owned_set(*layout) : dealii::IndexSet();
}

template <typename Number>
MPI_Comm Vector<Number>::get_mpi_communicator() const
{
  return layout ? layout->communicator.original() : MPI_COMM_SELF;
}

template <typename Number>
std::size_t Vector<Number>::memory_consumption() const
{
  return layout ? sizeof(Number) * layout->n_owned : 0;
}

template <typename Number>
Vector<Number> &Vector<Number>::operator*=(const Number factor)
{
  for_entries(*this, Combine<Number>{values, factor});
  return *this;
}

template <typename Number>
Vector<Number> &Vector<Number>::operator/=(const Number factor)
{
  return *this *= 1 / factor;
}

template <typename Number>
Vector<Number> &Vector<Number>::operator+=(const Vector &v)
{
  add(1, v);
  return *this;
}

template <typename Number>
Vector<Number> &Vector<Number>::operator-=(const Vector &v)
{
  add(-1, v);
  return *this;
}

template <typename Number>
void Vector<Number>::add(const Number a)
{
  for_entries(*this, Combine<Number>{values, 1, nullptr, 0, nullptr, 0, a});
}

template <typename Number>
void Vector<Number>::add(const Number a, const Vector &v)
{
  sadd(1, a, v);
}

template <typename Number>
void Vector<Number>::add(const Number a, const Vector &v, const Number b, const Vector &w)
{
  for_entries(*this, Combine<Number>{values, 1, operand(*this, v), a, operand(*this, w), b});
}

template <typename Number>
void Vector<Number>::sadd(const Number s, const Vector &v)
{
  sadd(s, 1, v);
}

template <typename Number>
void Vector<Number>::sadd(const Number s, const Number a, const Vector &v)
{
  for_entries(*this, Combine<Number>{values, s, operand(*this, v), a});
}

template <typename Number>
void Vector<Number>::equ(const Number a, const Vector &v)
{
  for_entries(*this, ScaledCopy<Number, Number>{values, operand(*this, v), a});
}

template <typename Number>
void Vector<Number>::scale(const Vector &factors)
{
  for_entries(*this, Multiply<Number>{values, values, operand(*this, factors), 1});
}

template <typename Number>
Number Vector<Number>::operator*(const Vector &v) const
{
  return sum_entries(*this, Dot<Number>{{}, values, operand(*this, v)})[0];
}

template <typename Number>
Number Vector<Number>::add_and_dot(const Number a, const Vector &v, const Vector &w)
{
  return sum_entries(*this,
                     AddAndDot<Number>{{}, values, a, operand(*this, v), operand(*this, w)})[0];
}

template <typename Number>
Number Vector<Number>::mean_value() const
{
  return sum_entries(*this, EntrySums<Number>{{}, values})[0] /
         static_cast<double>(layout_of(*this).size);
}

template <typename Number>
Number Vector<Number>::l1_norm() const
{
  return sum_entries(*this, EntrySums<Number>{{}, values})[1];
}

template <typename Number>
Number Vector<Number>::l2_norm() const
{
  return layout ? euclidean_norm(*layout, values) : 0;
}

template <typename Number>
Number Vector<Number>::norm_sqr() const
{
  return sum_entries(*this, Dot<Number>{{}, values, values})[0];
}

template <typename Number>
Number Vector<Number>::linfty_norm() const
{
  return layout ? largest_entry(*layout, values) : 0;
}

template <typename Number>
bool Vector<Number>::all_zero() const
{
  return linfty_norm() == 0;
}

template class Vector<float>;
template class Vector<double>;
template void Vector<float>::reinit(const Vector<float> &, bool);
template void Vector<float>::reinit(const Vector<double> &, bool);
template void Vector<double>::reinit(const Vector<float> &, bool);
template void Vector<double>::reinit(const Vector<double> &, bool);
template Vector<float> &Vector<float>::operator=(const Vector<double> &);
template Vector<double> &Vector<double>::operator=(const Vector<float> &);
} // namespace lobatto

template class dealii::GrowingVectorMemory<lobatto::Vector<float>>;
template class dealii::GrowingVectorMemory<lobatto::Vector<double>>;
