#include <lobatto/vector.h>

#include "api/index_sets.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"

#include <deal.II/lac/vector_memory.templates.h>

#include <cmath>
#include <limits>

namespace lobatto
{
using namespace internal;

namespace
{
template <typename Number>
const VectorLayout &layout_of(const Vector<Number> &vector)
{
  require(vector.layout() != nullptr,
          "The vector is empty. Construct it from a Space, or call initialize_dof_vector.");
  return *vector.layout();
}

/// The entries of `other`, which must fit `vector`.
template <typename Number>
const Number *operand(const Vector<Number> &vector, const Vector<Number> &other)
{
  require_layout(other.layout().get(), layout_of(vector), "other vector");
  return other.data();
}

template <typename Number, typename Body>
void for_entries(const Vector<Number> &vector, const Body &body)
{
  if (const auto &layout = vector.layout())
    for_each(layout->backend(), layout->n_owned, body);
}

template <typename Number, typename Body>
std::array<double, Body::n_results> sum_entries(const Vector<Number> &vector, const Body &body)
{
  const auto &layout = vector.layout();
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
  if (shared_layout)
    shared_layout->backend().release(values, memory_consumption());
}

template <typename Number>
void Vector<Number>::reinit(const std::shared_ptr<const VectorLayout> &layout,
                            const bool omit_zeroing_entries)
{
  const bool reusable = layout && layout->fits(shared_layout.get());
  if (!reusable)
    Vector().swap(*this);
  if (!layout)
    return;
  // A vector from deal.II's pool may fit on some ranks only, so those that have room wait too.
  Vector fresh;
  layout->communicator.agree([&] {
    if (reusable)
      return;
    fresh.values =
        static_cast<Number *>(layout->backend().allocate(sizeof(Number) * layout->n_owned));
    fresh.shared_layout = layout;
  });
  if (!reusable)
    swap(fresh);
  shared_layout = layout;
  if (!omit_zeroing_entries)
    *this = Number(0);
}

template <typename Number>
void Vector<Number>::fit_to(const std::shared_ptr<const VectorLayout> &layout)
{
  if (layout && layout->fits(shared_layout.get()))
    shared_layout = layout;
  else
    reinit(layout, true);
}

template <typename Number>
void Vector<Number>::swap(Vector &other) noexcept
{
  std::swap(shared_layout, other.shared_layout);
  std::swap(values, other.values);
}

template <typename Number>
Vector<Number> &Vector<Number>::operator=(const Vector &other)
{
  if (this == &other)
    return *this;
  fit_to(other.layout());
  if (shared_layout)
    shared_layout->backend().copy(values, other.values, memory_consumption());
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
  fit_to(other.layout());
  for_entries(*this, ScaledCopy<Number, OtherNumber>{values, other.data(), 1.});
  return *this;
}

template <typename Number>
Vector<Number> &Vector<Number>::operator=(const Number value)
{
  if (value == 0 && shared_layout)
    shared_layout->backend().set_zero(values, memory_consumption());
  else
    for_entries(*this, Fill<Number>{values, value});
  return *this;
}

template <typename Number>
typename Vector<Number>::size_type Vector<Number>::size() const
{
  return shared_layout ? shared_layout->size : 0;
}

template <typename Number>
typename Vector<Number>::size_type Vector<Number>::locally_owned_size() const
{
  return shared_layout ? shared_layout->n_owned : 0;
}

template <typename Number>
dealii::IndexSet Vector<Number>::locally_owned_elements() const
{
  return shared_layout ? owned_set(*shared_layout) : dealii::IndexSet();
}

template <typename Number>
MPI_Comm Vector<Number>::get_mpi_communicator() const
{
  return shared_layout ? shared_layout->communicator.original() : MPI_COMM_SELF;
}

template <typename Number>
std::size_t Vector<Number>::memory_consumption() const
{
  return sizeof(Number) * locally_owned_size();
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
  return std::sqrt(sum_entries(*this, Dot<Number>{{}, values, values})[0]);
}

template <typename Number>
Number Vector<Number>::norm_sqr() const
{
  return sum_entries(*this, Dot<Number>{{}, values, values})[0];
}

template <typename Number>
Number Vector<Number>::linfty_norm() const
{
  if (!shared_layout)
    return 0;
  const double local = reduce(shared_layout->backend(), shared_layout->n_owned,
                              LargestMagnitude<Number>{{}, values})[0];
  // MPI's maximum may drop a NaN, so it travels as a flag.
  std::array<double, 2> largest = {{std::isnan(local) ? 0 : local, std::isnan(local) ? 1. : 0.}};
  shared_layout->communicator.max(largest.data(), largest.size());
  return largest[1] > 0 ? std::numeric_limits<Number>::quiet_NaN() : Number(largest[0]);
}

template <typename Number>
bool Vector<Number>::all_zero() const
{
  return linfty_norm() == 0;
}

template class Vector<float>;
template class Vector<double>;
template Vector<float> &Vector<float>::operator=(const Vector<double> &);
template Vector<double> &Vector<double>::operator=(const Vector<float> &);
} // namespace lobatto

template class dealii::GrowingVectorMemory<lobatto::Vector<float>>;
template class dealii::GrowingVectorMemory<lobatto::Vector<double>>;
