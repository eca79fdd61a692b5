#pragma once

// Cartesian cells and bricks with constant coefficients: sweeps of 1D mass and stiffness matrices,
// and no quadrature. The thread layout is that of lines.cuh, and an "element" is one index list.
// Two tiles hold the partial results: `masses` has had only mass sweeps, and `terms` is the sum of
// the terms whose stiffness sweep is done.

#include "backend/cuda/kernels/lines.cuh"
#include "backend/portable/brick_layout.h"

namespace lobatto::internal
{
/// Entry i of the banded matrix that `matrix` assembles to, over a line of cells, times `line`.
template <int degree, int n, typename Number>
LOBATTO_INLINE Number banded_row(const Number *matrix, const Number (&line)[n], const int i)
{
  const int row = i % degree, first = i - row;
  Number sum = 0;
  bool started = false;
  const auto add_cell = [&](const int cell_row, const int cell_start) {
    LOBATTO_UNROLL
    for (int j = 0; j <= degree; ++j) {
      const Number term = matrix[cell_row * (degree + 1) + j] * line[cell_start + j];
      sum = started ? sum + term : term;
      started = true;
    }
  };
  if (row == 0 && i > 0)
    add_cell(degree, i - degree);
  if (i < n - 1)
    add_cell(row, first);
  return sum;
}

template <int n, typename Layout, typename Number>
LOBATTO_INLINE void load_brick_indices(const Layout &thread, const KroneckerWork<Number> &work,
                                       Index (&indices)[n])
{
  constexpr BrickLayout<Layout::dim> brick{n};
  const Index *shell = work.lists.indices + Size(thread.element) * brick.n_shell();
  const Index inner = work.first_inner + thread.element * brick.n_inner();
  LOBATTO_UNROLL
  for (int k = 0; k < n; ++k)
    indices[k] = brick.on_shell(thread.a, thread.b, k)
                     ? shell[brick.shell_position(thread.a, thread.b, k)]
                     : inner + brick.inner_position(thread.a, thread.b, k);
}

template <typename Number, typename Layout, int degree, bool hanging, bool fused, int min_blocks>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    kronecker_kernel(LOBATTO_ARGUMENTS KroneckerArguments<Number> arguments)
{
  constexpr int dim = Layout::dim, n = Layout::side, last = dim - 1;
  const KroneckerWork<Number> &work = arguments.work;
  const Layout thread(work.lists.n_elements * work.lists.n_components);
  const Index patch = thread.element / work.lists.n_components;
  const Number *factors = work.factors + Size(patch) * (dim + 1);
  const HangingMask mask = hanging ? work.lists.masks[patch] : HangingMask();
  const Tile<Layout, Number> masses(thread, 0), terms(thread, 1);
  const auto mass = [&](const Number(&line)[n], const int i) {
    return banded_row<degree>(arguments.mass, line, i);
  };
  const auto stiffness = [&](const Number(&line)[n], const int i) {
    return banded_row<degree>(arguments.stiffness, line, i);
  };

  Index indices[n];
  Number line[n], other[n], result[n];
  if constexpr (n == degree + 1)
    load_indices(thread, work.lists.indices, thread.element, indices);
  else
    load_brick_indices(thread, work, indices);
  gather(work.source, indices, line);
  if constexpr (hanging)
    resolve_hanging_nodes<false>(thread, mask, work.lists.hanging_weights, line);
  masses.template write<last>(line);
  const Number mass_factor = factors[dim];

  if constexpr (dim > 1) {
    const Number factor = factors[dim - 2];
    __syncthreads();
    masses.template read<dim - 2>(line);
    LOBATTO_UNROLL
    for (int i = 0; i < n; ++i) {
      const Number swept = mass(line, i);
      masses.template at<dim - 2>(i) = swept;
      terms.template at<dim - 2>(i) = factor * stiffness(line, i) + mass_factor * swept;
    }
  } else {
    LOBATTO_UNROLL
    for (int i = 0; i < n; ++i)
      terms.template at<0>(i) = mass_factor * line[i];
  }

  if constexpr (dim > 2) {
    const Number factor = factors[0];
    __syncthreads();
    masses.template read<0>(line);
    terms.template read<0>(other);
    LOBATTO_UNROLL
    for (int i = 0; i < n; ++i) {
      masses.template at<0>(i) = mass(line, i);
      terms.template at<0>(i) = factor * stiffness(line, i) + mass(other, i);
    }
  }

  const Number factor = factors[last];
  __syncthreads();
  masses.template read<last>(line);
  terms.template read<last>(other);
  LOBATTO_UNROLL
  for (int i = 0; i < n; ++i)
    result[i] = factor * stiffness(line, i) + mass(other, i);

  if constexpr (hanging)
    resolve_hanging_nodes<true>(thread, mask, work.lists.hanging_weights, result);
  if (thread.has_element)
    scatter<fused>(work.destination, work.source.owned, indices, result);
}
} // namespace lobatto::internal
