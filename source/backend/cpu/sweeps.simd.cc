#include "backend/cpu/sweeps.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
template <typename Number>
using SweepFunction = void (*)(const Sweep<Number> &, const Pack<Number> *, Pack<Number> *, Size,
                               Size);

template <typename Number, int n_in, int n_out, int parity, bool add>
void even_odd_sweep(const Sweep<Number> &__restrict matrix, const Pack<Number> *__restrict in,
                    Pack<Number> *__restrict out, const Size n_inner, const Size n_outer)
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
} // namespace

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
  template void sweep(const Sweep<Number> &, const Pack<Number> *, Pack<Number> *, Size, Size,     \
                      bool);                                                                       \
  template void sweep_all(int, const Sweep<Number> *const(&)[3], const Pack<Number> *,             \
                          Pack<Number> *, Pack<Number> *, bool);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
} // namespace lobatto::internal::LOBATTO_ISA
