#pragma once

// Sum factorisation across a brick of k cells a side, in place in shared memory. Cells share their
// nodes and not their points, so a line has k (n - 1) + 1 of the first and k q of the second. The
// block's side is k q, and its threads take, in turn:
//
//   along the last axis   the lines of nodes, with no gaps between the bricks
//   along y, in 3D        the line at node a and point b
//   along x               the line at the points a and b, which stays at the nodes in the tile
//
// A tile has a row of nodes for each thread. Channel d holds the derivative along axis d.

#include "backend/cuda/kernels/brick_lines.cuh"

namespace lobatto::internal
{
template <typename Layout, typename Number, typename Sweeps, int k, int row_length, int n_channels>
class BrickTiles
{
  static constexpr int dim = Layout::dim, n = Sweeps::n, q = Sweeps::q, degree = n - 1;
  static constexpr int plane_length = row_length * Layout::side;

public:
  static constexpr int n_nodes = k * degree + 1;
  static constexpr int tile_size = row_length * Layout::shape().n_threads();

  /// The threads, as they take the lines of nodes. Those beyond the block's elements have none.
  using NodeThread = Thread<dim, n_nodes, Layout::n_elements>;

  LOBATTO_INLINE BrickTiles(const Layout &thread, const Sweeps &sweeps)
      : thread(thread), sweeps(sweeps)
  {
  }

  /// Starts a component from its line of nodes at (a, b) of the element in `slot`.
  template <bool with_gradient>
  LOBATTO_INLINE void put(const int c, const int slot, const int a, const int b,
                          const Number (&line)[n_nodes]) const
  {
    spread<dim - 1, with_gradient>(tile(c, slot) + a + row_length * b,
                                   [&](int /*channel*/, const int i) { return line[i]; });
  }

  /// The transpose of `put`.
  template <bool with_gradient>
  LOBATTO_INLINE void take(const int c, const int slot, const int a, const int b,
                           Number (&line)[n_nodes]) const
  {
    collect<dim - 1, with_gradient>(
        tile(c, slot) + a + row_length * b,
        [&](int /*channel*/, const int i, const Number value) { line[i] = value; });
  }

  /// The sweep along y, with the barriers around it.
  template <bool transpose, bool with_gradient, int n_components>
  LOBATTO_INLINE void sweep_across() const
  {
    __syncthreads();
    if constexpr (dim == 3) {
      LOBATTO_UNROLL
      for (int c = 0; c < n_components && thread.a < n_nodes; ++c) {
        Number *line = tile(c, thread.slot) + thread.a + plane_length * thread.b;
        const auto at = [&](const int channel, const int i) -> Number & {
          return line[channel * tile_size + i * row_length];
        };
        if constexpr (transpose)
          collect<1, with_gradient>(
              line, [&](const int channel, const int i, const Number x) { at(channel, i) = x; });
        else
          spread<1, with_gradient>(line, at);
      }
      __syncthreads();
    }
  }

  /// Calls `work(cell, lines)` along x, which replaces a cell's `lines[component][channel][node]`.
  /// Long work should not be `unrolled`.
  template <int n_components, int n_read, int n_written, bool unrolled, typename Work>
  LOBATTO_INLINE void for_each_cell(const Work &work) const
  {
    Number *row = dynamic_shared_memory<Number>() + row_length * threadIdx.x;
    const auto at = [&](const int c, const int channel, const int i) -> Number & {
      return row[(c * n_channels + channel) * tile_size + i];
    };
    // What a cell leaves at its last node waits until the next cell has read that node.
    Number carry[n_components][n_written] = {};
    const auto visit = [&](const int cell) {
      Number lines[n_components][dim][n];
      LOBATTO_UNROLL
      for (int i = 0; i < n_components * n_read * n; ++i)
        lines[i / n / n_read][i / n % n_read][i % n] =
            at(i / n / n_read, i / n % n_read, cell * degree + i % n);
      work(cell, lines);
      LOBATTO_UNROLL
      for (int i = 0; i < n_components * n_written; ++i) {
        const int c = i / n_written, d = i % n_written;
        if (!unrolled || cell > 0)
          lines[c][d][0] += carry[c][d];
        LOBATTO_UNROLL
        for (int j = 0; j < degree; ++j)
          at(c, d, cell * degree + j) = lines[c][d][j];
        carry[c][d] = lines[c][d][degree];
      }
    };
    if constexpr (unrolled) {
      LOBATTO_UNROLL
      for (int cell = 0; cell < k; ++cell)
        visit(cell);
    } else {
      LOBATTO_ROLLED
      for (int cell = 0; cell < k; ++cell)
        visit(cell);
    }
    LOBATTO_UNROLL
    for (int i = 0; i < n_components * n_written; ++i)
      at(i / n_written, i % n_written, k * degree) = carry[i / n_written][i % n_written];
  }

private:
  static LOBATTO_INLINE Number *tile(const int c, const int slot)
  {
    return dynamic_shared_memory<Number>() + c * n_channels * tile_size +
           slot * row_length * Layout::per_element;
  }

  /// Whether a channel exists before the sweep along `axis`. That sweep adds channel `axis`.
  static constexpr bool precedes(const int axis, const bool with_gradient, const int channel)
  {
    return channel == 0 || (with_gradient && channel > axis);
  }

  /// From the last cell down, so that no point replaces a node that is still needed.
  template <int axis, bool with_gradient, typename Read>
  LOBATTO_INLINE void spread(Number *line, const Read &read) const
  {
    constexpr int stride = axis == 2 ? plane_length : row_length;
    Number nodes[dim][n], points[q];
    LOBATTO_UNROLL
    for (int cell = k - 1; cell >= 0; --cell) {
      const auto store = [&](const int channel) {
        LOBATTO_UNROLL
        for (int i = 0; i < q; ++i)
          line[channel * tile_size + (cell * q + i) * stride] = points[i];
      };
      LOBATTO_UNROLL
      for (int d = 0; d < dim; ++d)
        if (precedes(axis, with_gradient, d)) {
          LOBATTO_UNROLL
          for (int j = degree; j >= 0; --j)
            nodes[d][j] = j == degree && cell < k - 1 ? nodes[d][0] : read(d, cell * degree + j);
          sweeps.template interpolate<false>(nodes[d], points);
          store(d);
        }
      if constexpr (with_gradient) {
        sweeps.template differentiate<false>(nodes[0], points);
        store(axis);
      }
    }
  }

  template <int axis, bool with_gradient, typename Write>
  LOBATTO_INLINE void collect(const Number *line, const Write &write) const
  {
    constexpr int stride = axis == 2 ? plane_length : row_length;
    Number carry[dim];
    LOBATTO_UNROLL
    for (int cell = 0; cell < k; ++cell) {
      Number nodes[n], points[q];
      const auto load = [&](const int channel) {
        LOBATTO_UNROLL
        for (int i = 0; i < q; ++i)
          points[i] = line[channel * tile_size + (cell * q + i) * stride];
      };
      LOBATTO_UNROLL
      for (int d = 0; d < dim; ++d)
        if (precedes(axis, with_gradient, d)) {
          load(d);
          sweeps.template interpolate<true>(points, nodes);
          if constexpr (with_gradient)
            if (d == 0) {
              load(axis);
              sweeps.template differentiate<true, true>(points, nodes);
            }
          if (cell > 0)
            nodes[0] += carry[d];
          LOBATTO_UNROLL
          for (int j = 0; j < (cell < k - 1 ? degree : n); ++j)
            write(d, cell * degree + j, nodes[j]);
          carry[d] = nodes[degree];
        }
    }
  }

  const Layout &thread;
  Sweeps sweeps;
};
} // namespace lobatto::internal
