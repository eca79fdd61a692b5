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
constexpr int max_coefficients = 24;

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
};

/// Where the entries of a product go. The first `n_exclusive` are touched by one element each, and
/// are finished at once. The others are summed.
template <typename Number>
struct Destination
{
  Index n_exclusive;
  /// Used by kernels that are not fused.
  Number *exclusive;
  /// Starts at entry `n_exclusive`.
  LocalVector<Number> shared;
  /// Used by fused kernels, on the exclusive entries.
  Update<Number> update;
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
  IndexLists<Number> lists;
  /// If not null, the source is read through these lists, with no interpolation.
  const Index *plain_indices;
  LocalVector<const Number> source;
  Destination<Number> destination;

  const Number *geometry;
  /// Numbers for each element.
  Index geometry_size;
  CoefficientView<Number> coefficients[max_coefficients];

  /// `to_points`: [component][entry] arrays that lie `point_stride` apart.
  Number *point_output;
  Size point_stride;
  /// For `to_points` and for physics that reads no field: whether weight · det J is applied.
  bool weighted;
};

template <typename Number>
struct ElementArguments
{
  ElementWork<Number> work;
  /// [point][node]
  Number shape[max_points_1d * max_nodes_1d];
  Number derivative[max_points_1d * max_nodes_1d];
  Number points[max_points_1d];
  Number weights[max_points_1d];
};

/// Σ_d factor_d (stiffness along d, mass along the others) + factor_dim (mass along all), on
/// Cartesian cells or on bricks of them.
template <typename Number>
struct KroneckerWork
{
  /// For bricks the lists hold the shell: see `BrickLayout`.
  IndexLists<Number> lists;
  /// Bricks: where the inner nodes of the first list start. Those of the others follow.
  Index first_inner;
  /// [element][dim + 1]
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
};

/// Interpolation from coarse cells to the fine nodes in them, or its transpose.
template <typename Number>
struct TransferWork
{
  IndexLists<Number> coarse_lists;
  /// [element][component][fine node]. Each free fine DoF is in one list; `no_index` in the others.
  const Index *fine_indices;
  LocalVector<Number> coarse;
  Number *fine;
};

template <typename Number>
struct TransferArguments
{
  TransferWork<Number> work;
  /// [fine node][coarse node]
  Number matrix[max_nodes_1d * max_nodes_1d];
};
} // namespace lobatto::internal
