#pragma once

// What the kernels of discontinuous spaces work on. There, entry i of component c in cell k is at
// (k * n_components + c) * n_nodes + i. Pointers are to the device.

#include "backend/portable/face_map.h"
#include "backend/portable/kernel_arguments.h"

namespace lobatto::internal
{
/// Traces are the polynomials on a face, by their coefficients:
/// [face][component][kind][side][node]. Kind 0 is the value, and kind 1 the outward derivative by
/// the cell's coordinate across the face. A slot is a side of a face: `face * n_sides + side`.
struct TraceLayout
{
  LOBATTO_INLINE Index per_kind() const { return n_sides * n_nodes; }
  LOBATTO_INLINE Index per_face() const { return n_components * n_kinds * per_kind(); }

  LOBATTO_INLINE Index start(const Index slot, const Index component, const Index kind = 0) const
  {
    const Index face = slot >> (n_sides - 1), side = slot & (n_sides - 1);
    return face * per_face() + (component * n_kinds + kind) * per_kind() + side * n_nodes;
  }

  // One or two of each.
  Index n_sides, n_kinds;
  Index n_components, n_nodes;
};

/// Where the traces of a cell's whole faces are.
struct CellSides
{
  Index cell;
  Index slots[6];
  FaceMap maps[6];
};

template <typename Number>
struct TraceWork
{
  const CellSides *cells;
  Index n_cells;
  /// For the faces that are left out. Its traces are zero, and stay so.
  Index empty_slot;
  TraceLayout layout;
  Number *traces;
  /// Taking traces only reads it.
  Number *vector;
};

/// [side][kind][node]
template <typename Number>
struct TraceEnds
{
  Number weights[2][2][max_nodes_1d];
};

template <typename Number>
struct TraceArguments
{
  TraceWork<Number> work;
  TraceEnds<Number> ends;
};

constexpr unsigned int trace_block_size = 128;

/// The interior-penalty terms of a box's face, for each unit of area of the reference face.
template <typename Number>
struct BoxFace
{
  /// Replaces the box's own traces by what is tested against them.
  LOBATTO_INLINE void apply(Number &value, Number &derivative, const Number other_value,
                            const Number other_derivative) const
  {
    const Number jump = value - has_other * other_value;
    value = penalty * jump - own * derivative + other * other_derivative;
    derivative = -own * jump;
  }

  Number penalty;
  /// The factors of the two outward derivatives in the mean flux.
  Number own, other;
  /// 0 or 1
  Number has_other;
};

/// The interior-penalty method on boxes: a `KroneckerWork`, and the faces toward boxes that
/// continue their axes.
template <typename Number>
struct PenaltyWork
{
  static LOBATTO_INLINE constexpr int n_factors(const int dim) { return dim + 1 + 2 * dim * 4; }

  Index n_cells, n_components;
  /// For each: its number, then that of its neighbour at each face, or its own for none.
  const Index *cells;
  /// For each: those of `KroneckerWork`, then a `BoxFace` for each face.
  const Number *factors;
  const Number *source;
  /// All entries are exclusive.
  Destination<Number> destination;
};

/// With the `PenaltyMatrices`.
template <typename Number>
struct PenaltyArguments
{
  PenaltyWork<Number> work;
  Number mass[max_nodes_1d * max_nodes_1d], stiffness[max_nodes_1d * max_nodes_1d];
  Number ends[4 * max_nodes_1d], lifts[4 * max_nodes_1d];
};
} // namespace lobatto::internal
