#pragma once

#include "backend/face_kernels.h"
#include "space/face_set.h"
#include "space/function_space.h"

namespace lobatto::internal
{
/// For each `FaceMap` piece, [coefficient on that piece][coefficient on the whole interval].
std::vector<Matrix> piece_matrices(const Basis &basis);

/// The traces of a discontinuous field on some faces. They are a vector of `elements`, on which the
/// general kernel works in place.
template <typename Number>
class Traces
{
public:
  /// Not collective.
  Traces(const FunctionSpace &space, std::shared_ptr<const FaceSet> faces, Index n_kinds);

  /// Takes those of this rank's cells, and starts to send them to the ranks that share a face.
  /// Outsides on the boundary are zero.
  void start(const Number *field);
  void finish();

  /// Adds the transpose of this rank's part.
  void lift(Number *vector);

  // For those who write the traces of whole faces themselves: what `start` and `lift` do between
  // these and the sides.
  void split() { interpolate(false); }
  void join() { interpolate(true); }

  TraceWork<Number> work(Number *vector)
  {
    return {faces->cells.data(), Index(faces->cells.size()),
            faces->empty_slot(), layout,
            values.data(),       vector};
  }

  LocalVector<const Number> source() const { return {values.data(), nullptr, no_index}; }

  const std::shared_ptr<const FaceSet> faces;
  const TraceLayout layout;
  const std::shared_ptr<const ElementSet> elements;
  Buffer<Number> values;

private:
  void interpolate(bool transpose);

  Backend &backend;
  Index n_nodes_1d;
  Buffer<Number> pieces;
  SideExchange<Number> exchange;
  Launcher<TraceWork, Number> take_traces, lift_traces;
};
} // namespace lobatto::internal
