#pragma once

// What discontinuous spaces need beside the element kernels. Each back end implements both.

#include "backend/element_kernels.h"
#include "backend/portable/face_arguments.h"

namespace lobatto::internal
{
struct TraceSpec
{
  int dim, n_nodes;
  /// As in `TraceLayout`.
  int n_kinds;
  /// Adds the transpose of the traces to the vector, rather than taking them from it.
  bool lift;
};

template <typename Number>
Launcher<TraceWork, Number> trace_kernel(Backend &backend, const TraceSpec &spec,
                                         const Basis &basis);

/// [side][kind][node]: the value at each end of the interval, and the outward derivative.
Matrix ends_of(const Basis &basis);

template <typename Number>
TraceEnds<Number> trace_ends(const Basis &basis)
{
  TraceEnds<Number> ends{};
  const Matrix matrix = ends_of(basis);
  for (int i = 0; i < matrix.n_rows; ++i)
    for (int k = 0; k < matrix.n_columns; ++k)
      ends.weights[i / 2][i % 2][k] = static_cast<Number>(matrix(i, k));
  return ends;
}

struct PenaltySpec
{
  int dim;
  bool fused;
};

/// With the mass matrix M taken out along all axes, the terms of the axes simply add up.
struct PenaltyMatrices
{
  explicit PenaltyMatrices(const Basis &basis);

  Matrix mass, ends;
  /// M⁻¹ K, and M⁻¹ endsᵀ.
  Matrix stiffness, lifts;
};

/// Whether M can be taken out with no loss of accuracy.
bool has_penalty_kernel(const Basis &basis);

template <typename Number>
Launcher<PenaltyWork, Number> penalty_kernel(Backend &backend, const PenaltySpec &spec,
                                             const Basis &basis);
} // namespace lobatto::internal
