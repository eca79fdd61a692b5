#include "backend/cpu/sweeps.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
template <typename Number>
using SweepFunction = void (*)(const Sweep<Number> &, const Pack<Number> *, Pack<Number> *, Size,
                               Size);

template <typename Number, int n_in, int n_out, int parity, bool add>
LOBATTO_INLINE void even_odd_sweep(const Sweep<Number> &__restrict matrix,
                                   const Pack<Number> *__restrict in, Pack<Number> *__restrict out,
                                   const Size n_inner, const Size n_outer)
{
  const auto sweep_line = [&](const Pack<Number> *from, Pack<Number> *to, const Size stride)
      __attribute__((always_inline))
  {
    const Halves<n_in, Number> halves(from, stride);
    const auto store = [&](const int i, const Pack<Number> value) {
      to[i * stride] = add ? to[i * stride] + value : value;
    };
#pragma GCC unroll 8
    for (int i = 0; i < n_out / 2; ++i) {
      const Pack<Number> even = halves.even_row(matrix, i), odd = halves.odd_row(matrix, i);
      store(i, even + odd);
      store(n_out - 1 - i, parity > 0 ? even - odd : odd - even);
    }
    if (n_out % 2 == 1)
      store(n_out / 2,
            parity > 0 ? halves.even_row(matrix, n_out / 2) : halves.odd_row(matrix, n_out / 2));
  };
  if (n_inner == 1)
    for (Size outer = 0; outer < n_outer; ++outer)
      sweep_line(in + outer * n_in, out + outer * n_out, 1);
  else
    for (Size outer = 0; outer < n_outer; ++outer)
      for (Size inner = 0; inner < n_inner; ++inner)
        sweep_line(in + outer * n_in * n_inner + inner, out + outer * n_out * n_inner + inner,
                   n_inner);
}

/// Any matrix with n_in columns.
template <typename Number, int n_in, bool add>
void general_sweep(const Sweep<Number> &matrix, const Pack<Number> *in, Pack<Number> *out,
                   const Size n_inner, const Size n_outer)
{
  const Size n_out = matrix.n_out;
  for (Size outer = 0; outer < n_outer; ++outer)
    for (Size inner = 0; inner < n_inner; ++inner) {
      Pack<Number> line[n_in];
      for (int j = 0; j < n_in; ++j)
        line[j] = in[(outer * n_in + j) * n_inner + inner];
      for (Size i = 0; i < n_out; ++i) {
        Pack<Number> &target = out[(outer * n_out + i) * n_inner + inner];
        Pack<Number> sum = add ? target : 0;
        for (int j = 0; j < n_in; ++j)
          sum += matrix.entries[i * n_in + j] * line[j];
        target = sum;
      }
    }
}

/// Even-odd sweeps exist for the shapes of the usual quadratures, degree + 1 and degree + 2 points.
template <typename Number, int n = 1>
SweepFunction<Number> select(const Sweep<Number> &matrix, const bool add)
{
  if constexpr (n < max_points_1d)
    if (matrix.n_in > n)
      return select<Number, n + 1>(matrix, add);
  if constexpr (n >= 2 && n <= max_nodes_1d + 1) {
    if (matrix.parity < 0 && matrix.n_out == n)
      return add ? even_odd_sweep<Number, n, n, -1, true> : even_odd_sweep<Number, n, n, -1, false>;
    if (matrix.parity > 0 && !add && matrix.n_out == n)
      return even_odd_sweep<Number, n, n, 1, false>;
    if (matrix.parity > 0 && !add && matrix.n_out == n + 1)
      return even_odd_sweep<Number, n, n + 1, 1, false>;
    if (matrix.parity > 0 && !add && matrix.n_out == n - 1)
      return even_odd_sweep<Number, n, n - 1, 1, false>;
  }
  return add ? general_sweep<Number, n, true> : general_sweep<Number, n, false>;
}

template <int dim, int n, int axis, int parity, bool add = false, typename Number>
LOBATTO_INLINE void fixed_sweep(const Sweep<Number> &matrix, const Pack<Number> *in,
                                Pack<Number> *out)
{
  if constexpr (axis < dim)
    even_odd_sweep<Number, n, n, parity, add>(matrix, in, out, power(n, axis),
                                              power(n, dim - 1 - axis));
}

/// Overwrites `in`.
template <int dim, int n, typename Number>
[[gnu::noinline]] void change_basis(const Sweep<Number> &matrix, Pack<Number> *in,
                                    Pack<Number> *between, Pack<Number> *out)
{
  fixed_sweep<dim, n, 0, 1>(matrix, in, between);
  fixed_sweep<dim, n, 1, 1>(matrix, between, dim == 2 ? out : in);
  fixed_sweep<dim, n, 2, 1>(matrix, in, out);
}

template <int dim, int n, typename Number>
void evaluate_fixed(const CpuField<Number> &field, Pack<Number> *nodes, Pack<Number> *between,
                    Pack<Number> *channels, const bool gradient)
{
  constexpr Size size = power(n, dim);
  change_basis<dim, n>(field.shape.forward, nodes, between, channels);
  if (!gradient)
    return;
  const Sweep<Number> &derivative = field.derivative.forward;
  fixed_sweep<dim, n, 0, -1>(derivative, channels, channels + size);
  fixed_sweep<dim, n, 1, -1>(derivative, channels, channels + 2 * size);
  fixed_sweep<dim, n, 2, -1>(derivative, channels, channels + dim * size);
}

template <int dim, int n, typename Number>
void integrate_fixed(const CpuField<Number> &field, Pack<Number> *nodes, Pack<Number> *between,
                     Pack<Number> *channels, const bool value, const bool gradient)
{
  constexpr Size size = power(n, dim);
  if (gradient) {
    const Sweep<Number> &derivative = field.derivative.backward;
    if (value)
      fixed_sweep<dim, n, 0, -1, true>(derivative, channels + size, channels);
    else
      fixed_sweep<dim, n, 0, -1>(derivative, channels + size, channels);
    fixed_sweep<dim, n, 1, -1, true>(derivative, channels + 2 * size, channels);
    fixed_sweep<dim, n, 2, -1, true>(derivative, channels + dim * size, channels);
  }
  change_basis<dim, n>(field.shape.backward, channels, between, nodes);
}

template <int dim, int largest, typename Number>
void select_fixed(const int n_nodes, FixedSweeps<Number> &sweeps)
{
  if (n_nodes == largest) {
    sweeps.evaluate = evaluate_fixed<dim, largest, Number>;
    sweeps.integrate = integrate_fixed<dim, largest, Number>;
  } else if constexpr (largest > 2)
    select_fixed<dim, largest - 1>(n_nodes, sweeps);
}
} // namespace

template <typename Number>
FixedSweeps<Number>::FixedSweeps(const CpuField<Number> &field, const int dim)
{
  const Sweep<Number> &shape = field.shape.forward;
  if (!field.differentiates_at_points || field.collocated || shape.n_in != shape.n_out ||
      shape.parity <= 0 || field.derivative.forward.parity >= 0)
    return;
  if (dim == 2)
    select_fixed<2, 7>(shape.n_in, *this);
  else if (dim == 3)
    select_fixed<3, 5>(shape.n_in, *this);
}

template <typename Number>
void sweep(const Sweep<Number> &matrix, const Pack<Number> *in, Pack<Number> *out,
           const Size n_inner, const Size n_outer, const bool add)
{
  select(matrix, add)(matrix, in, out, n_inner, n_outer);
}

template <typename Number>
void sweep_all(const int dim, const Sweep<Number> *const (&matrices)[3], const Pack<Number> *in,
               Pack<Number> *out, Pack<Number> *between, const bool add)
{
  const int n_in = matrices[0]->n_in, n_out = matrices[0]->n_out;
  const Size array_size = power(larger(n_in, n_out), dim);
  for (int axis = 0; axis < dim; ++axis) {
    const bool last = axis == dim - 1;
    Pack<Number> *target = last ? out : between + axis * array_size;
    sweep(*matrices[axis], in, target, power(n_out, axis), power(n_in, dim - 1 - axis),
          last && add);
    in = target;
  }
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template struct FixedSweeps<Number>;                                                             \
  template void sweep(const Sweep<Number> &, const Pack<Number> *, Pack<Number> *, Size, Size,     \
                      bool);                                                                       \
  template void sweep_all(int, const Sweep<Number> *const(&)[3], const Pack<Number> *,             \
                          Pack<Number> *, Pack<Number> *, bool);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
} // namespace lobatto::internal::LOBATTO_ISA
