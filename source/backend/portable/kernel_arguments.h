#pragma once

// The plain arrays that kernels work on. An element is a cell or a boundary face. An index list has
// one component's nodes of one element, x fastest, with `no_index` where a DoF is constrained to
// zero. All pointers are to the device, and start at the launch's first element.

#include "backend/portable/geometry.h"
#include "backend/portable/hanging_nodes.h"
#include "backend/portable/local_vector.h"
#include "backend/portable/update.h"

namespace lobatto::internal
{
constexpr int max_points_1d = 16;

/// The 1D matrices of all fields together have at most so many entries.
constexpr int max_matrix_entries = max_points_1d * max_nodes_1d;
constexpr int max_fields = 8;

/// So many of a point function's inputs fit among a kernel's arguments.
constexpr int n_near_inputs = 20;

template <typename Number>
struct IndexLists
{
  Index n_elements;
  Index n_components;
  /// [element][component][node]
  const Index *indices;
  /// Null if no element has hanging nodes.
  const HangingMask *masks;
  /// [side][child node][parent node]
  const Number *hanging_weights;
  /// For the general kernel, which may take some of several fields: how far apart the elements'
  /// lists lie.
  Index width = 0;
};

/// Which bricks of a group a launch takes. Its lists are the shells of the whole group.
struct BrickPicks
{
  /// Null if they are consecutive, from `first` on.
  const Index *numbers;
  Index first;
  /// Where the inner nodes of the group's first list start. Those of the others follow.
  Index first_inner;
  /// For the group. Null unless the bricks are families with hanging nodes.
  const FamilyMask *masks;

  LOBATTO_INLINE Index operator[](const Index k) const
  {
    return numbers != nullptr ? numbers[k] : first + k;
  }

  /// The group's list that is the launch's k-th.
  LOBATTO_INLINE Index list(const Index k, const Index n_components) const
  {
    return numbers != nullptr ? numbers[k / n_components] * n_components + k % n_components
                              : first * n_components + k;
  }
};

/// Where the entries of a product go. The inner ones of a brick are touched by it alone, and are
/// finished at once, and so are those of a cell below `n_exclusive`. The others are summed.
template <typename Number>
struct Destination
{
  Index n_exclusive;
  /// Used by kernels that are not fused.
  Number *exclusive;
  /// Only the summed entries need exist.
  LocalVector<Number> shared;
  /// Used by fused kernels, on the exclusive entries.
  Update<Number> update;
  /// The last launch was of the same product, and so may run beside this one.
  bool beside_previous = false;
};

/// One number at each point.
template <typename Number>
struct CoefficientView
{
  /// Null for a constant. Otherwise one number for each element, or for each point.
  const Number *data;
  Number constant;
  bool per_point;
  /// For scalar physics on several components: how far apart their data lie.
  Size component_stride;

  /// The same, starting at a later element.
  LOBATTO_INLINE CoefficientView from(const Size place, const Size n_points) const
  {
    return {data != nullptr ? data + place * (per_point ? n_points : 1) : nullptr, constant,
            per_point, component_stride};
  }
};

/// What an element kernel does with the point function's result.
enum class ElementTask {
  /// Integrates it.
  product,
  /// Integrates it, and hands the exclusive entries to the destination's `update`.
  fused_product,
  /// Stores it at the points.
  to_points,
  /// Sums the diagonals of the element matrices. Constraints are not resolved.
  diagonal
};

template <typename Number>
struct ElementWork
{
  /// For bricks the lists hold the shell, and geometry and coefficients are those of their cells.
  IndexLists<Number> lists;
  BrickPicks bricks;
  /// If not null, the source is read through these lists, with no interpolation.
  const Index *plain_indices;
  LocalVector<const Number> source;
  Destination<Number> destination;

  const Number *geometry;
  /// Numbers for each cell or face, or for each brick that has one map.
  Index geometry_size;
  CoefficientView<Number> near_inputs[n_near_inputs];
  /// The others. Their data start at place 0, and the launch at `first_place`.
  const CoefficientView<Number> *far_inputs;
  Size first_place;
  /// For scalar physics: the number of the lists' first component among the space's.
  Index first_component;
  Number time;

  /// `to_points`: [component][entry] arrays that lie `point_stride` apart.
  Number *point_output;
  Size point_stride;
  /// For `to_points` and for physics that reads no field: whether weight · det J is applied.
  bool weighted;

  /// For elements of `n_points`.
  LOBATTO_INLINE CoefficientView<Number> input(const int k, const Size n_points) const
  {
    return k < n_near_inputs ? near_inputs[k]
                             : far_inputs[k - n_near_inputs].from(first_place, n_points);
  }
};

template <typename Number>
struct ElementArguments
{
  ElementWork<Number> work;
  /// [field][point][node]
  Number shape[max_matrix_entries];
  Number derivative[max_matrix_entries];
  Number points[max_points_1d];
  Number weights[max_points_1d];
};

/// Σ_d factor_d (stiffness along d, mass along the others) + factor_dim (mass along all), on
/// boxes or on bricks of them.
template <typename Number>
struct KroneckerWork
{
  /// For bricks the lists hold the shell: see `BrickLayout`.
  IndexLists<Number> lists;
  BrickPicks bricks;
  /// [element][dim + 1], or [brick][cell][dim + 1] with x fastest.
  const Number *factors;
  LocalVector<const Number> source;
  Destination<Number> destination;
};

template <typename Number>
struct KroneckerArguments
{
  KroneckerWork<Number> work;
  /// Of one cell.
  Number mass[max_nodes_1d * max_nodes_1d];
  Number stiffness[max_nodes_1d * max_nodes_1d];
  /// Their diagonals along a line of cells, by node in the cell. The first is between two cells.
  Number line_mass[max_nodes_1d], line_stiffness[max_nodes_1d];
};

/// The same, with the matrices of a `ModalForm`.
template <typename Number>
struct ModalArguments
{
  KroneckerWork<Number> work;
  Number to_modes[max_nodes_1d * max_nodes_1d];
  Number eigenvalues[max_nodes_1d];
};

/// Interpolation from coarse cells to the fine nodes in them, or its transpose.
template <typename Number>
struct TransferWork
{
  IndexLists<Number> coarse_lists;
  /// [element][component][fine node]. Each free fine DoF is in one list; `no_index` in the others.
  /// Bricks list their shells alone, and have all their inner DoFs.
  const Index *fine_indices;
  BrickPicks fine_bricks;
  LocalVector<Number> coarse;
  Number *fine;
  /// As in `Destination`.
  bool beside_previous;
};

template <typename Number>
struct TransferArguments
{
  TransferWork<Number> work;
  /// [fine node][coarse node]
  Number matrix[max_nodes_1d * max_nodes_1d];
};
} // namespace lobatto::internal
