#pragma once

// The interior-penalty method on boxes, in one pass. The thread layout is that of lines.cuh, and an
// "element" is one component of a cell. The neighbours' lines come straight from the source, which
// the cache mostly has.

#include "backend/cuda/kernels/lines.cuh"
#include "backend/portable/face_arguments.h"

namespace lobatto::internal
{
template <typename Layout, typename Number>
class PenalisedBox
{
  static constexpr int dim = Layout::dim, n = Layout::side;

public:
  LOBATTO_INLINE PenalisedBox(const Layout &thread, const PenaltyArguments<Number> &arguments)
      : arguments(arguments), row(thread.element / arguments.work.n_components),
        component(thread.element - row * arguments.work.n_components), a(thread.a), b(thread.b),
        factors(arguments.work.factors + Size(row) * PenaltyWork<Number>::n_factors(dim))
  {
  }

  /// Of the thread's line along `axis`: in the cell itself for 0, and else in the neighbour at the
  /// face before `which`.
  LOBATTO_INLINE Size start(const int which, const int axis) const
  {
    const Size cell = arguments.work.cells[Size(row) * (1 + 2 * dim) + which];
    return (cell * arguments.work.n_components + component) * power(n, dim) +
           a * (axis == 0 ? n : 1) + b * (axis == 2 ? n : n * n);
  }

  /// The traces that face the cell: [face][kind].
  LOBATTO_INLINE void read_neighbours()
  {
    LOBATTO_UNROLL
    for (int face = 0; face < 2 * dim; ++face) {
      Number line[n];
      read_own_line(arguments.work.source + start(1 + face, face / 2), power(n, face / 2), line);
      contract(arguments.ends + (face % 2 == 0 ? 2 * n : 0), line, others[face]);
    }
  }

  /// Adds the terms along `axis`, without their mass matrices.
  template <int axis>
  LOBATTO_INLINE void add_terms(const Number (&u)[n], Number (&sum)[n]) const
  {
    Number ends[4], stiffness[n];
    contract(arguments.ends, u, ends);
    contract(arguments.stiffness, u, stiffness);
    LOBATTO_UNROLL
    for (int side = 0; side < 2; ++side) {
      const Number *face = factors + dim + 1 + 4 * (2 * axis + side);
      const Number(&other)[2] = others[2 * axis + side];
      BoxFace<Number>{face[0], face[1], face[2], face[3]}.apply(ends[2 * side], ends[2 * side + 1],
                                                                other[0], other[1]);
    }
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      sum[k] += factors[axis] * stiffness[k];
    contract<false, true>(arguments.lifts, ends, sum);
  }

  LOBATTO_INLINE Number reaction() const { return factors[dim]; }

private:
  const PenaltyArguments<Number> &arguments;
  Index row, component;
  int a, b;
  const Number *factors;
  Number others[2 * dim][2];
};

template <typename Number, typename Layout, bool fused, int min_blocks>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    penalty_kernel(LOBATTO_ARGUMENTS PenaltyArguments<Number> arguments)
{
  constexpr int dim = Layout::dim, n = Layout::side, last = dim - 1, layer = power(n, last);
  const PenaltyWork<Number> &work = arguments.work;
  const EarlyStart start(work.destination.beside_previous);
  const Layout thread(work.n_cells * work.n_components);
  const Tile<Layout, Number> values(thread, 0), sums(thread, 1);
  PenalisedBox<Layout, Number> box(thread, arguments);

  const Size first = box.start(0, last);
  Number u[n], sum[n], result[n];
  read_own_line(work.source + first, layer, u);
  box.read_neighbours();
  LOBATTO_UNROLL
  for (int k = 0; k < n; ++k)
    sum[k] = box.reaction() * u[k];
  box.template add_terms<last>(u, sum);
  if constexpr (dim > 1) {
    values.template write<last>(u);
    sums.template write<last>(sum);
    __syncthreads();
    if constexpr (dim == 3) {
      values.template read<1>(u);
      sums.template read<1>(sum);
      box.template add_terms<1>(u, sum);
      sums.template write<1>(sum);
      __syncthreads();
    }
    values.template read<0>(u);
    sums.template read<0>(sum);
    box.template add_terms<0>(u, sum);
    contract(arguments.mass, sum, result);
    sums.template write<0>(result);
    __syncthreads();
    if constexpr (dim == 3) {
      sums.template read<1>(sum);
      contract(arguments.mass, sum, result);
      sums.template write<1>(result);
      __syncthreads();
    }
    sums.template read<last>(sum);
  }
  contract(arguments.mass, sum, result);
  if (!thread.has_element)
    return;
  if constexpr (fused) {
    if constexpr (dim > 1)
      values.template read<last>(u);
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      result[k] = work.destination.update.result(first + k * layer, u[k], result[k]);
  }
  LOBATTO_UNROLL
  for (int k = 0; k < n; ++k)
    (fused ? work.destination.update.out : work.destination.exclusive)[first + k * layer] =
        result[k];
}
} // namespace lobatto::internal
