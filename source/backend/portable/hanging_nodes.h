#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// The hanging faces and edges of a cell. All of them touch the corner that the cell shares with
/// its parent. There the cell's index list names the nodes of the parent's face or edge, and the
/// kernels interpolate from those, one direction at a time.
struct HangingMask
{
  /// Bit d: the cell is the upper child along axis d.
  unsigned char child = 0;
  /// Bit d: the face with normal d hangs. Bit 3 + d: the edge along d hangs.
  unsigned char entities = 0;

  LOBATTO_INLINE bool any() const { return entities != 0; }
  LOBATTO_INLINE int side(const int axis) const { return (child >> axis) & 1; }
  LOBATTO_INLINE bool face(const int normal) const { return ((entities >> normal) & 1) != 0; }
  LOBATTO_INLINE bool edge(const int axis) const { return ((entities >> (3 + axis)) & 1) != 0; }

  /// Whether a line of n nodes along `axis` is interpolated. It lies at node (a, b) of the other
  /// axes, taken in ascending order.
  LOBATTO_INLINE bool line_hangs(const int dim, const int n, const int axis, const int a,
                                 const int b) const
  {
    const int axis_a = axis == 0 ? 1 : 0, axis_b = axis == 2 ? 1 : 2;
    const bool on_a = dim > 1 && a == side(axis_a) * (n - 1);
    const bool on_b = dim > 2 && b == side(axis_b) * (n - 1);
    return (on_a && face(axis_a)) || (on_b && face(axis_b)) || (on_a && on_b && edge(axis));
  }
};

constexpr int max_nodes_1d = 11;
} // namespace lobatto::internal
