#pragma once

// The CPU's kernels, which work on as many elements at once as a register has lanes.

#include "backend/cpu/instruction_set.h"
#include "backend/face_kernels.h"

namespace lobatto::internal
{
/// A 1D matrix, ready to be applied along any axis.
template <typename Number>
struct Sweep
{
  int n_in, n_out;
  /// 1 or -1 if mirroring both rows and columns multiplies the matrix by that; otherwise 0.
  int parity;
  /// [out][in]
  Number entries[max_points_1d * max_points_1d];
  /// With a parity, what acts on the sums and on the differences of mirrored inputs, which halves
  /// the products: [out][in] of the first halves.
  Number even[max_points_1d * max_points_1d / 4], odd[max_points_1d * max_points_1d / 4];
};

/// A matrix and its transpose.
template <typename Number>
struct SweepPair
{
  Sweep<Number> forward, backward;
};

/// The sweeps of one field.
template <typename Number>
struct CpuField
{
  /// Where its components and its nodes start, among those of the point function.
  int first_component;
  Size first_entry;
  int n_components;
  bool collocated;
  /// Whether derivatives are taken from the values at the points, which needs enough of them.
  bool differentiates_at_points;
  SweepPair<Number> shape;
  /// From the points if `differentiates_at_points`, else from the nodes.
  SweepPair<Number> derivative;
  /// The transposed entry-by-entry products of two matrices, by the number of derivatives in them.
  Sweep<Number> squares[3];
};

template <typename Number>
struct CpuElementKernel
{
  ElementSpec spec;
  PointTraits traits;
  const CpuField<Number> *fields;
  int n_fields;
  /// The most nodes or points along an axis.
  int side;
  int n_points_1d;
  Number points[max_points_1d], weights[max_points_1d];
};

template <typename Number>
struct CpuKroneckerKernel
{
  KroneckerSpec spec;
  Sweep<Number> mass, stiffness;
  /// `mass` again, as a `SplitMass`.
  Number lumped[max_nodes_1d], column[max_nodes_1d], row[max_nodes_1d];
};

template <typename Number>
struct CpuTransferKernel
{
  TransferSpec spec;
  Sweep<Number> sweep;
};

template <typename Number>
struct CpuPenaltyKernel
{
  PenaltySpec spec;
  /// The `PenaltyMatrices`.
  Sweep<Number> mass, stiffness, ends, lifts;
};

template <typename Number>
struct CpuTraceKernel
{
  TraceSpec spec;
  TraceEnds<Number> ends;
};

// `scratch` has room for the number of packs that the launcher has worked out.
LOBATTO_FOR_EACH_ISA(
    template <typename Number> void run(const CpuElementKernel<Number> &kernel,
                                        const ElementWork<Number> &work, void *scratch);
    template <typename Number> void run(const CpuKroneckerKernel<Number> &kernel,
                                        const KroneckerWork<Number> &work, void *scratch);
    template <typename Number> void run(const CpuTransferKernel<Number> &kernel,
                                        const TransferWork<Number> &work, void *scratch);
    template <typename Number> void run(const CpuPenaltyKernel<Number> &kernel,
                                        const PenaltyWork<Number> &work, void *scratch);
    template <typename Number>
    void run(const CpuTraceKernel<Number> &kernel, const TraceWork<Number> &work, void *scratch);)
} // namespace lobatto::internal
