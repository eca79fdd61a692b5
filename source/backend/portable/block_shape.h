#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// The threads of a GPU block. One thread owns one line of one element, so an element has
/// side^(dim - 1) threads, and a block has several elements.
struct BlockShape
{
  int dim;
  int side;
  int n_elements;

  constexpr int threads_per_element() const { return power(side, dim - 1); }
  constexpr int n_threads() const { return n_elements * threads_per_element(); }

  /// A tile holds one element's numbers, x fastest. Rows of odd length spread over the banks.
  constexpr int row_length() const { return side | 1; }
  constexpr int tile_size() const { return row_length() * threads_per_element(); }

  /// In a turn, thread t puts entry k of its line at t + k * turn_stride. With the stride equal to
  /// `digit_weight` modulo the banks, neither writers nor readers meet in a bank.
  constexpr int turn_stride(const int digit_weight) const
  {
    return n_threads() + ((digit_weight - n_threads()) % 32 + 32) % 32;
  }

  constexpr int turn_size() const { return side * larger(turn_stride(1), turn_stride(side)); }

  /// The shared memory of the element kernels, in numbers.
  constexpr int element_kernel_storage(const bool with_gradient) const
  {
    return larger((with_gradient ? dim : 1) * turn_size(), n_elements * tile_size());
  }
};

/// The pairs of numbers in shared memory for one plane of points in a cell of
/// `Geometry::polynomial`. An odd count spreads the planes over the banks.
LOBATTO_INLINE constexpr int plane_size(const int degree)
{
  return 3 * (degree + 1) * (degree + 1) | 1;
}
} // namespace lobatto::internal
