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

/// The hanging faces and edges of a brick of two cells a side. There its shell names the parent's
/// nodes at its even nodes, and nothing at the odd ones.
struct FamilyMask
{
  static constexpr unsigned int face_bit(const int normal, const int side)
  {
    return 1U << (2 * normal + side);
  }

  /// The sides are along the other axes, in ascending order.
  static constexpr unsigned int edge_bit(const int axis, const int side_a, const int side_b)
  {
    return 1U << (6 + 4 * axis + side_a + 2 * side_b);
  }

  /// As in `HangingMask`.
  LOBATTO_INLINE bool line_hangs(const int dim, const int n, const int axis, const int a,
                                 const int b) const
  {
    const bool on_a = a == 0 || a == n - 1, on_b = dim > 2 && (b == 0 || b == n - 1);
    const int side_a = a == 0 ? 0 : 1, side_b = b == 0 ? 0 : 1;
    return (entities & ((on_a ? face_bit(axis == 0 ? 1 : 0, side_a) : 0) |
                        (on_b ? face_bit(axis == 2 ? 1 : 2, side_b) : 0) |
                        (on_a && on_b ? edge_bit(axis, side_a, side_b) : 0))) != 0;
  }

  unsigned int entities = 0;
};

constexpr int max_nodes_1d = 11;
} // namespace lobatto::internal
