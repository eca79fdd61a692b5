#pragma once

// From an element's nodes to its points and back. Nodes are in lines along the last axis, and
// points in lines along x; between the sweeps, lines turn through shared memory. A line of points
// has a channel for the value and one for each reference derivative. The compiler drops the sweeps
// of channels that are not used.

#include "backend/cuda/kernels/lines.cuh"

namespace lobatto::internal
{
template <int length, typename Number>
LOBATTO_INLINE void copy_line(const Number (&in)[length], Number (&out)[length])
{
  LOBATTO_UNROLL
  for (int k = 0; k < length; ++k)
    out[k] = in[k];
}

/// Between the n nodes and the q points of a line in a cell. With `folded` the matrices are in the
/// form of `contract_folded`. They start at `first_entry` of the arguments.
template <typename Number, int n_, int q_, bool collocated, bool folded, int first_entry = 0>
struct LineSweeps
{
  static constexpr int n = n_, q = q_;

  template <bool transpose, int n_in, int n_out>
  LOBATTO_INLINE void interpolate(const Number (&in)[n_in], Number (&out)[n_out]) const
  {
    if constexpr (collocated)
      copy_line(in, out);
    else if constexpr (folded)
      contract_folded<1, transpose>(arguments.shape + first_entry, in, out);
    else
      contract<transpose>(arguments.shape + first_entry, in, out);
  }

  template <bool transpose, bool add = false, int n_in, int n_out>
  LOBATTO_INLINE void differentiate(const Number (&in)[n_in], Number (&out)[n_out]) const
  {
    if constexpr (folded)
      contract_folded<-1, transpose, add>(arguments.derivative + first_entry, in, out);
    else
      contract<transpose, add>(arguments.derivative + first_entry, in, out);
  }

  /// The sweep along x. lines[0] has no derivative yet, and lines[d] the one along axis d.
  template <bool with_gradient, int dim>
  LOBATTO_INLINE void to_points(const Number (&lines)[dim][n], Number (&channels)[1 + dim][q]) const
  {
    interpolate<false>(lines[0], channels[0]);
    if constexpr (with_gradient) {
      differentiate<false>(lines[0], channels[1]);
      LOBATTO_UNROLL
      for (int d = 1; d < dim; ++d)
        interpolate<false>(lines[d], channels[1 + d]);
    }
  }

  /// The transpose of that.
  template <bool with_value, bool with_gradient, int dim>
  LOBATTO_INLINE void from_points(const Number (&channels)[1 + dim][q],
                                  Number (&lines)[dim][n]) const
  {
    if constexpr (with_value)
      interpolate<true>(channels[0], lines[0]);
    if constexpr (with_gradient) {
      differentiate<true, with_value>(channels[1], lines[0]);
      LOBATTO_UNROLL
      for (int d = 1; d < dim; ++d)
        interpolate<true>(channels[1 + d], lines[d]);
    }
  }

  const ElementArguments<Number> &arguments;
};

/// Exchanges the direction of the threads' lines with the axis of one of their digits.
template <typename Layout, typename Number, int digit>
class Turn
{
public:
  LOBATTO_INLINE explicit Turn(const Layout &thread) : position(digit == 0 ? thread.a : thread.b) {}

  template <int n>
  LOBATTO_INLINE void put(const int buffer, const Number (&line)[n]) const
  {
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      own(buffer)[k * stride] = line[k];
  }

  /// Zeros for a thread beyond the `n_put` entries of the lines that were put.
  template <int n_put, int n>
  LOBATTO_INLINE void take(const int buffer, Number (&line)[n]) const
  {
    const Number *first = own(buffer) + position * (stride - digit_weight);
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      line[k] = n_put == Layout::side || position < n_put ? first[k * digit_weight] : 0;
  }

private:
  static constexpr int digit_weight = digit == 0 ? 1 : Layout::side;
  static constexpr int stride = Layout::shape().turn_stride(digit_weight);

  static LOBATTO_INLINE Number *own(const int buffer)
  {
    return dynamic_shared_memory<Number>() + buffer * Layout::shape().turn_size() + threadIdx.x;
  }

  int position;
};

template <typename Layout, typename Number, typename Sweeps>
class SumFactorisation
{
  static constexpr int dim = Layout::dim, n = Sweeps::n, q = Sweeps::q;

public:
  LOBATTO_INLINE SumFactorisation(const Layout &thread, const ElementArguments<Number> &arguments)
      : arguments(arguments), sweeps{arguments}, turn_a(thread), turn_b(thread)
  {
  }

  template <bool with_gradient>
  LOBATTO_INLINE void evaluate(const Number (&nodes)[n], Number (&channels)[1 + dim][q]) const
  {
    Number lines[dim][n];
    copy_line(nodes, lines[0]);
    if constexpr (dim == 3)
      sweep_and_turn<2, with_gradient>(turn_b, lines);
    if constexpr (dim >= 2)
      sweep_and_turn<1, with_gradient>(turn_a, lines);
    sweeps.template to_points<with_gradient>(lines, channels);
  }

  /// The transpose of `evaluate`.
  template <bool with_value, bool with_gradient>
  LOBATTO_INLINE void integrate(const Number (&channels)[1 + dim][q], Number (&nodes)[n]) const
  {
    Number lines[dim][n];
    sweeps.template from_points<with_value, with_gradient>(channels, lines);
    if constexpr (dim >= 2)
      turn_and_sweep<1, with_gradient>(turn_a, lines);
    if constexpr (dim == 3)
      turn_and_sweep<2, with_gradient>(turn_b, lines);
    copy_line(lines[0], nodes);
  }

  /// Adds Σ_points entries · (channel i of φ) (channel j of φ), for each node's φ.
  LOBATTO_INLINE void add_diagonal(const int i, const int j, const Number (&entries)[q],
                                   Number (&nodes)[n]) const
  {
    Number line[n], turned[q];
    const auto sweep = [&](const int axis, const Number(&in)[q]) {
      const Number *left = i == 1 + axis ? arguments.derivative : arguments.shape;
      const Number *right = j == 1 + axis ? arguments.derivative : arguments.shape;
      LOBATTO_UNROLL
      for (int k = 0; k < n; ++k) {
        line[k] = 0;
        LOBATTO_UNROLL
        for (int point = 0; point < q; ++point)
          line[k] += left[point * n + k] * right[point * n + k] * in[point];
      }
    };
    const auto turn_to = [&](const int axis, const auto &turn) {
      __syncthreads();
      turn.put(0, line);
      __syncthreads();
      turn.template take<n>(0, turned);
      sweep(axis, turned);
    };
    sweep(0, entries);
    if constexpr (dim >= 2)
      turn_to(1, turn_a);
    if constexpr (dim == 3)
      turn_to(2, turn_b);
    LOBATTO_UNROLL
    for (int k = 0; k < n; ++k)
      nodes[k] += line[k];
  }

private:
  template <int n_put, int n_taken, typename AnyTurn>
  static LOBATTO_INLINE void turn_alone(const AnyTurn &turn, const Number (&in)[n_put],
                                        Number (&out)[n_taken])
  {
    __syncthreads();
    turn.put(0, in);
    __syncthreads();
    turn.template take<n_put>(0, out);
  }

  template <int axis, bool with_gradient, typename AnyTurn>
  LOBATTO_INLINE void sweep_and_turn(const AnyTurn &turn, Number (&lines)[dim][n]) const
  {
    if constexpr (Layout::one_buffer) {
      // Downward, since the derivative is taken of lines[0].
      LOBATTO_UNROLL
      for (int d = dim - 1; d >= 0; --d)
        if (d == 0 || (with_gradient && d >= axis)) {
          Number swept[q];
          if (d == axis)
            sweeps.template differentiate<false>(lines[0], swept);
          else
            sweeps.template interpolate<false>(lines[d], swept);
          turn_alone(turn, swept, lines[d]);
        }
      return;
    }
    __syncthreads();
    LOBATTO_UNROLL
    for (int d = 0; d < dim; ++d)
      if (d == 0 || (with_gradient && d >= axis)) {
        Number swept[q];
        if (d == axis)
          sweeps.template differentiate<false>(lines[0], swept);
        else
          sweeps.template interpolate<false>(lines[d], swept);
        turn.put(d, swept);
      }
    __syncthreads();
    LOBATTO_UNROLL
    for (int d = 0; d < dim; ++d)
      if (d == 0 || (with_gradient && d >= axis))
        turn.template take<q>(d, lines[d]);
  }

  template <int axis, bool with_gradient, typename AnyTurn>
  LOBATTO_INLINE void turn_and_sweep(const AnyTurn &turn, Number (&lines)[dim][n]) const
  {
    if constexpr (!Layout::one_buffer) {
      __syncthreads();
      LOBATTO_UNROLL
      for (int d = 0; d < dim; ++d)
        if (d == 0 || (with_gradient && d >= axis))
          turn.put(d, lines[d]);
      __syncthreads();
    }
    LOBATTO_UNROLL
    for (int d = 0; d < dim; ++d)
      if (d == 0 || (with_gradient && d >= axis)) {
        Number turned[q];
        if constexpr (Layout::one_buffer)
          turn_alone(turn, lines[d], turned);
        else
          turn.template take<n>(d, turned);
        if (d == axis)
          sweeps.template differentiate<true, true>(turned, lines[0]);
        else
          sweeps.template interpolate<true>(turned, lines[d]);
      }
  }

  const ElementArguments<Number> &arguments;
  Sweeps sweeps;
  Turn<Layout, Number, 0> turn_a;
  Turn<Layout, Number, 1> turn_b;
};
} // namespace lobatto::internal
