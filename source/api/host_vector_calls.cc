// The calls that take deal.II's vectors in place of Lobatto's, through copies on the device.

#include <lobatto/multigrid.h>
#include <lobatto/sparse_matrix.h>

#include "api/access.h"
#include "api/host_vectors.h"

namespace lobatto
{
using namespace internal;

namespace
{
template <typename Number, typename HostVector>
void copy_in(const Layout &layout, Vector<Number> &copy, const HostVector &source)
{
  Access::fit_to(copy, layout);
  copy.copy_from(source);
}
} // namespace

template <typename Number>
template <typename HostVector>
void Operator<Number>::initialize_dof_vector(HostVector &vector) const
{
  initialize_host_vector(*layout(), vector);
}

template <typename Number>
template <typename HostVector>
void Operator<Number>::vmult(HostVector &dst, const HostVector &src) const
{
  copy_in(layout(), input, src);
  Access::fit_to(output, layout());
  vmult(output, input);
  output.copy_to(dst);
}

template <typename Number>
template <typename HostVector>
void Operator<Number>::vmult_add(HostVector &dst, const HostVector &src) const
{
  copy_in(layout(), input, src);
  copy_in(layout(), output, dst);
  vmult_add(output, input);
  output.copy_to(dst);
}

template <typename Number>
template <typename HostVector>
void Chebyshev<Number>::vmult(HostVector &dst, const HostVector &src) const
{
  copy_in(layout(), input, src);
  Access::fit_to(output, layout());
  vmult(output, input);
  output.copy_to(dst);
}

template <typename Number>
template <typename HostVector>
void Chebyshev<Number>::step(HostVector &dst, const HostVector &src) const
{
  copy_in(layout(), input, src);
  copy_in(layout(), output, dst);
  step(output, input);
  output.copy_to(dst);
}

template <typename Number>
template <typename HostVector>
void Multigrid<Number>::vmult(HostVector &dst, const HostVector &src) const
{
  copy_in(layout(), input, src);
  Access::fit_to(output, layout());
  vmult(output, input);
  output.copy_to(dst);
}

template <typename Number>
template <typename AnyVector>
void SparseMatrix<Number>::initialize(const Layout &layout, AnyVector &vector)
{
  if constexpr (std::is_same_v<AnyVector, Vector<typename AnyVector::value_type>>)
    Access::allocate(vector, layout);
  else
    initialize_host_vector(*layout, vector);
}

template <typename Number>
template <typename HostVector>
const Vector<Number> &SparseMatrix<Number>::on_device(const HostVector &vector,
                                                      const Layout &layout, Vector<Number> &copy)
{
  copy_in(layout, copy, vector);
  return copy;
}

template <typename Number>
template <typename HostVector>
void SparseMatrix<Number>::vmult(HostVector &dst, const HostVector &src) const
{
  Access::fit_to(range_copy, range_layout());
  vmult(range_copy, column_values(src));
  range_copy.copy_to(dst);
}

template <typename Number>
template <typename HostVector>
void SparseMatrix<Number>::Tvmult(HostVector &dst, const HostVector &src) const
{
  Access::fit_to(domain_copy, domain_layout());
  Tvmult(domain_copy, row_values(src));
  domain_copy.copy_to(dst);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOBATTO_INSTANTIATE_IN(Number, HostVector)                                                 \
  template void Operator<Number>::initialize_dof_vector(HostVector &) const;                       \
  template void Chebyshev<Number>::vmult(HostVector &, const HostVector &) const;                  \
  template void Chebyshev<Number>::step(HostVector &, const HostVector &) const;                   \
  template void SparseMatrix<Number>::vmult(HostVector &, const HostVector &) const;               \
  template void SparseMatrix<Number>::Tvmult(HostVector &, const HostVector &) const;              \
  template void SparseMatrix<Number>::initialize(const Layout &, HostVector &);                    \
  template const Vector<Number> &SparseMatrix<Number>::on_device(                                  \
      const HostVector &, const Layout &, Vector<Number> &);

#define LOBATTO_INSTANTIATE_PRODUCTS_IN(Number, HostVector)                                        \
  template void Operator<Number>::vmult(HostVector &, const HostVector &) const;                   \
  template void Operator<Number>::vmult_add(HostVector &, const HostVector &) const;               \
  template void Multigrid<Number>::vmult(HostVector &, const HostVector &) const;
#define LOBATTO_INSTANTIATE_PRODUCTS(HostVector)                                                   \
  LOBATTO_INSTANTIATE_PRODUCTS_IN(float, HostVector)                                               \
  LOBATTO_INSTANTIATE_PRODUCTS_IN(double, HostVector)
#define LOBATTO_INSTANTIATE(HostVector)                                                            \
  LOBATTO_INSTANTIATE_PRODUCTS(HostVector)                                                         \
  LOBATTO_INSTANTIATE_IN(float, HostVector)                                                        \
  LOBATTO_INSTANTIATE_IN(double, HostVector)
// NOLINTEND(bugprone-macro-parentheses)

LOBATTO_FOR_EACH_HOST_VECTOR(LOBATTO_INSTANTIATE)
LOBATTO_FOR_EACH_BLOCK_VECTOR(LOBATTO_INSTANTIATE_PRODUCTS)
template void SparseMatrix<float>::initialize(const Layout &, Vector<float> &);
template void SparseMatrix<float>::initialize(const Layout &, Vector<double> &);
template void SparseMatrix<double>::initialize(const Layout &, Vector<float> &);
template void SparseMatrix<double>::initialize(const Layout &, Vector<double> &);
#undef LOBATTO_INSTANTIATE_PRODUCTS_IN
#undef LOBATTO_INSTANTIATE_PRODUCTS
#undef LOBATTO_INSTANTIATE_IN
#undef LOBATTO_INSTANTIATE
} // namespace lobatto
