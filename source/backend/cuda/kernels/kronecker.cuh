#pragma once

// Boxes, and bricks of equal ones, with constant coefficients: sweeps of 1D mass and stiffness
// matrices, and no quadrature. The thread layout is that of lines.cuh, and an "element" is one
// index list. Two tiles hold the partial results: `masses` has had only mass sweeps, and `terms` is
// the sum of the terms whose stiffness sweep is done.

#include "backend/cuda/kernels/brick_lines.cuh"

namespace lobatto::internal
{
template <typename Layout, typename Number, int degree>
class KroneckerSweeps
{
  static constexpr int dim = Layout::dim, n = Layout::side, last = dim - 1;
  using View = Tile<Layout, Number>;

public:
  LOBATTO_INLINE KroneckerSweeps(const Layout &thread, const KroneckerArguments<Number> &arguments)
      : arguments(arguments), masses(thread, 0), terms(thread, 1)
  {
    const KroneckerWork<Number> &work = arguments.work;
    LOBATTO_UNROLL
    for (int d = 0; d <= dim; ++d)
      factors[d] = work.factors[Size(thread.element / work.lists.n_components) * (dim + 1) + d];
  }

  /// Multiplies in place. The thread's line along the last axis lies at (a, b).
  LOBATTO_INLINE void multiply(const int a, const int b, Number (&line)[n]) const
  {
    masses.from(a, b).template write<last>(line);
    __syncthreads();
    if constexpr (dim > 1)
      sweep_in_tiles<dim - 2, true>();
    if constexpr (dim > 2)
      sweep_in_tiles<0, false>();
    sweep<last, dim == 1>(masses.from(a, b), terms.from(a, b),
                          [&](const int i, Number /*mass*/, const Number term) { line[i] = term; });
  }

  /// Inside a brick, along the line at (a, b). It repeats from cell to cell.
  LOBATTO_INLINE void invert_diagonal(const int a, const int b, Number (&inverses)[degree]) const
  {
    const Number *mass = arguments.line_mass, *stiffness = arguments.line_stiffness;
    Number across = mass[a % degree];
    Number terms_across = factors[0] * stiffness[a % degree] + factors[dim] * across;
    if constexpr (dim == 3) {
      terms_across = terms_across * mass[b % degree] + factors[1] * stiffness[b % degree] * across;
      across *= mass[b % degree];
    }
    LOBATTO_UNROLL
    for (int k = 0; k < degree; ++k)
      inverses[k] =
          2 * k > degree
              ? inverses[degree - k]
              : reciprocal(terms_across * mass[k] + factors[last] * across * stiffness[k]);
  }

private:
  template <int axis, bool first>
  LOBATTO_INLINE void sweep_in_tiles() const
  {
    sweep<axis, first>(masses, terms, [&](const int i, const Number mass, const Number term) {
      masses.template at<axis>(i) = mass;
      terms.template at<axis>(i) = term;
    });
    __syncthreads();
  }

  /// Calls `store(i, M u, M v + factor K u)` along the line, cell by cell, each time after entry i
  /// has been read. In the first sweep v is the mass term's factor times u.
  template <int axis, bool first, typename Store>
  LOBATTO_INLINE void sweep(const View &u_tile, const View &v_tile, const Store &store) const
  {
    Number mass_carry = 0, term_carry = 0;
    Number u[degree + 1], v[degree + 1];
    u[degree] = u_tile.template at<axis>(0);
    if constexpr (!first)
      v[degree] = v_tile.template at<axis>(0);
    for_cells<axis>([&](const int start) {
      LOBATTO_UNROLL
      for (int j = 0; j <= degree; ++j) {
        u[j] = j == 0 ? u[degree] : u_tile.template at<axis>(start + j);
        if constexpr (!first)
          v[j] = j == 0 ? v[degree] : v_tile.template at<axis>(start + j);
      }
      Number mass[degree + 1], stiffness[degree + 1], term[degree + 1];
      multiply_cell(arguments.mass, u, mass);
      multiply_cell(arguments.stiffness, u, stiffness);
      if constexpr (!first)
        multiply_cell(arguments.mass, v, term);
      LOBATTO_UNROLL
      for (int i = 0; i <= degree; ++i)
        term[i] = factors[axis] * stiffness[i] + (first ? factors[dim] * mass[i] : term[i]);

      if (start > 0) {
        mass[0] += mass_carry;
        term[0] += term_carry;
      }
      LOBATTO_UNROLL
      for (int i = 0; i < degree; ++i)
        store(start + i, mass[i], term[i]);
      mass_carry = mass[degree];
      term_carry = term[degree];
    });
    store(n - 1, mass_carry, term_carry);
  }

  /// Unrolled, the compiler keeps the matrices from one cell to the next, and spills large ones.
  /// The last sweep writes to registers, which need constant indices.
  template <int axis, typename Visit>
  static LOBATTO_INLINE void for_cells(const Visit &visit)
  {
    if constexpr (dim == 3 && axis != last && degree > 4 && sizeof(Number) == sizeof(double)) {
      LOBATTO_ROLLED
      for (int start = 0; start < n - 1; start += degree)
        visit(start);
    } else {
      LOBATTO_UNROLL
      for (int start = 0; start < n - 1; start += degree)
        visit(start);
    }
  }

  static LOBATTO_INLINE void multiply_cell(const Number *matrix, const Number (&in)[degree + 1],
                                           Number (&out)[degree + 1])
  {
    if constexpr (degree > 1)
      contract_folded<1>(matrix, in, out);
    else
      contract(matrix, in, out);
  }

  const KroneckerArguments<Number> &arguments;
  View masses, terms;
  Number factors[dim + 1];
};

template <typename Number, typename Layout, int degree, bool fused, int min_blocks, bool hanging>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    kronecker_cell_kernel(LOBATTO_ARGUMENTS KroneckerArguments<Number> arguments)
{
  const KroneckerWork<Number> &work = arguments.work;
  const EarlyStart start(work.destination.beside_previous);
  const Layout thread(work.lists.n_elements * work.lists.n_components);
  const KroneckerSweeps<Layout, Number, degree> sweeps(thread, arguments);
  const HangingMask mask =
      hanging ? work.lists.masks[thread.element / work.lists.n_components] : HangingMask();

  Index indices[degree + 1];
  Number line[degree + 1];
  load_indices(thread, work.lists.indices, thread.element, indices);
  gather(work.source, indices, line);
  if constexpr (hanging)
    resolve_hanging_nodes<false>(thread, mask, work.lists.hanging_weights, line);
  sweeps.multiply(thread.a, thread.b, line);
  if constexpr (hanging)
    resolve_hanging_nodes<true>(thread, mask, work.lists.hanging_weights, line);
  if (thread.has_element)
    scatter<fused>(work.destination, work.source.owned, indices, line);
}

template <typename Number, typename Layout, int degree, bool fused, int min_blocks, bool hanging>
__global__ void __launch_bounds__(Layout::shape().n_threads(), min_blocks)
    kronecker_brick_kernel(LOBATTO_ARGUMENTS KroneckerArguments<Number> arguments)
{
  const KroneckerWork<Number> &work = arguments.work;
  const EarlyStart start(work.destination.beside_previous);
  const Layout thread(work.lists.n_elements * work.lists.n_components);
  const KroneckerSweeps<Layout, Number, degree> sweeps(thread, arguments);
  const BrickLine<Layout::dim, Layout::side, Number> brick(
      thread.a + Layout::side * thread.b, work.lists, work.bricks,
      work.bricks.list(thread.element, work.lists.n_components));
  const FamilyMask mask =
      hanging ? work.bricks.masks[work.bricks[thread.element / work.lists.n_components]]
              : FamilyMask();
  // The sweeps write the second tile after a barrier, and last read just the thread's own line.
  const Tile<Layout, Number> spare_tile(thread, 1);

  Number line[Layout::side];
  brick.gather(work.source, line);
  if constexpr (fused)
    brick.prefetch_update(work.destination.update, !work.destination.update.is_jacobi);
  brick.prefetch_list(work, thread.element + prefetch_distance * Layout::n_elements);
  if constexpr (hanging)
    brick.template resolve<false>(mask, work.lists.hanging_weights, spare_tile, true, line);
  sweeps.multiply(brick.a, brick.b, line);
  if constexpr (hanging)
    brick.template resolve<true>(mask, work.lists.hanging_weights, spare_tile, true, line);
  if (!thread.has_element)
    return;
  if (Destination<Number> destination = work.destination; fused && destination.update.is_jacobi) {
    Number inverses[degree];
    sweeps.invert_diagonal(brick.a, brick.b, inverses);
    brick.iterate(destination.update, work.source.owned, line,
                  [&](const int k) { return inverses[k % degree]; });
    destination.exclusive = destination.update.out;
    brick.template scatter<false>(destination, work.source.owned, line);
  } else
    brick.template scatter<fused>(destination, work.source.owned, line);
}
} // namespace lobatto::internal
