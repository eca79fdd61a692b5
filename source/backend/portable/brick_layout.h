#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// The nodes of a brick, n to a side. Those inside are numbered consecutively, x fastest, and need
/// no index. Those of the shell have an index list: the first layer along the last axis, then the
/// ring around each inner layer, then the last layer.
template <int dim>
struct BrickLayout
{
  int n;

  LOBATTO_INLINE constexpr int layer_size() const { return power(n, dim - 1); }
  LOBATTO_INLINE constexpr int inner_layer_size() const { return power(n - 2, dim - 1); }
  LOBATTO_INLINE constexpr int ring_size() const { return layer_size() - inner_layer_size(); }
  LOBATTO_INLINE constexpr int n_inner() const { return power(n - 2, dim); }
  LOBATTO_INLINE constexpr int n_shell() const { return power(n, dim) - n_inner(); }

  // A line along the last axis lies at (a, b) of its layer; b is 0 in 2D.

  LOBATTO_INLINE constexpr bool on_ring(const int a, const int b) const
  {
    return a == 0 || a == n - 1 || (dim == 3 && (b == 0 || b == n - 1));
  }

  /// Side by side, so that each face's nodes are neighbours.
  LOBATTO_INLINE constexpr int ring_position(const int a, const int b) const
  {
    if (dim == 2)
      return a == 0 ? 0 : 1;
    if (b == 0 || b == n - 1)
      return (b == 0 ? 0 : n) + a;
    return 2 * n + (a == 0 ? 0 : n - 2) + b - 1;
  }

  LOBATTO_INLINE constexpr bool on_shell(const int a, const int b, const int layer) const
  {
    return layer == 0 || layer == n - 1 || on_ring(a, b);
  }

  LOBATTO_INLINE constexpr int shell_position(const int a, const int b, const int layer) const
  {
    if (layer == 0)
      return a + n * b;
    return layer_size() + (layer - 1) * ring_size() +
           (layer == n - 1 ? a + n * b : ring_position(a, b));
  }

  LOBATTO_INLINE constexpr int inner_position(const int a, const int b, const int layer) const
  {
    return a - 1 + (dim == 3 ? (n - 2) * (b - 1) : 0) + (layer - 1) * inner_layer_size();
  }
};

/// A brick's cells are in the order of the tree: the number of the one at `position` along `axis`,
/// and at 0 along the others. Such numbers add up.
LOBATTO_INLINE constexpr int cell_in_brick(const int dim, const int axis, const int position)
{
  int number = 0;
  for (int bit = 0; bit < 4; ++bit)
    number += (position >> bit & 1) << (bit * dim + axis);
  return number;
}

/// The inverse of that.
LOBATTO_INLINE constexpr int position_in_brick(const int dim, const int axis, const int cell)
{
  int position = 0;
  for (int bit = 0; bit < 4; ++bit)
    position += (cell >> (bit * dim + axis) & 1) << bit;
  return position;
}
} // namespace lobatto::internal
