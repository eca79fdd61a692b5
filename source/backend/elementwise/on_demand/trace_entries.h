#pragma once

#include "backend/portable/face_arguments.h"

namespace lobatto::internal
{
/// A side that is interpolated from the traces on its cell's whole face.
struct SplitSide
{
  Index slot, whole_slot;
  FaceMap map;
};

/// An item is a node of one trace of one of the `slots`.
template <typename Number>
struct ClearTraces
{
  const Index *slots;
  TraceLayout layout;
  Number *traces;

  void operator()(const Size item) const
  {
    const Index n_traces = layout.n_components * layout.n_kinds;
    const Index node = Index(item) % layout.n_nodes, list = Index(item) / layout.n_nodes;
    traces[layout.start(slots[list / n_traces], 0, list % n_traces) + node] = 0;
  }
};

/// An item is a node of one trace: of a side, or for the transpose of a whole face.
template <typename Number>
struct SplitTraces
{
  const SplitSide *sides;
  /// Null, or for the transpose the first side of each whole face.
  const Index *firsts;
  TraceLayout layout;
  /// Along each axis of a face.
  Index n_a, n_b;
  /// [piece][node of the side][node of the whole face]
  const Number *pieces;
  Number *traces;

  /// Σ along_a[a * stride] along_b[b * stride] source[a + n_a * b]
  Number contract(const Number *along_a, const Number *along_b, const Index stride,
                  const Number *source) const
  {
    Number sum = 0;
    for (Index b = 0; b < n_b; ++b) {
      Number line = 0;
      for (Index a = 0; a < n_a; ++a)
        line += along_a[a * stride] * source[a + n_a * b];
      sum += (n_b > 1 ? along_b[b * stride] : 1) * line;
    }
    return sum;
  }

  void operator()(const Size item) const
  {
    const Index n_traces = layout.n_components * layout.n_kinds;
    const Index node = Index(item) % layout.n_nodes, list = Index(item) / layout.n_nodes;
    const Index row = list / n_traces, offset = list % n_traces * layout.per_kind();
    const Index at[2] = {node % n_a, node / n_a};
    const auto start = [&](const Index slot) { return traces + layout.start(slot, 0) + offset; };
    if (firsts == nullptr) {
      const SplitSide side = sides[row];
      const auto weights = [&](const int t) {
        return pieces + (side.map.pieces[t] * n_a + at[t]) * n_a;
      };
      start(side.slot)[node] = contract(weights(side.map.cell_axis(0)),
                                        weights(side.map.cell_axis(1)), 1, start(side.whole_slot));
      return;
    }
    Number sum = 0;
    for (Index k = firsts[row]; k < firsts[row + 1]; ++k) {
      const FaceMap map = sides[k].map;
      const auto weights = [&](const int t) {
        return pieces + map.pieces[t] * n_a * n_a + at[map.cell_axis(t)];
      };
      sum += contract(weights(0), weights(1), n_a, start(sides[k].slot));
    }
    start(sides[firsts[row]].whole_slot)[node] = sum;
  }
};

/// For the diagonal of a term on faces: sets one coefficient of one trace on one side of each face
/// to 1, or adds up what the term has made of that. An item is a face of a cell, for one copy of
/// the term's function.
template <typename Number>
struct ProbeTraces
{
  /// Its vector is null to set, and else the diagonal.
  TraceWork<Number> work;
  const TraceEnds<Number> *ends;
  int dim, n;
  /// Components of the space that the function couples.
  Index n_coupled;
  Index side, component, kind;
  int a, b;

  void operator()(const Size item) const
  {
    const TraceLayout &layout = work.layout;
    const Index n_copies = layout.n_components / n_coupled,
                c = item % n_copies * n_coupled + component;
    const int face = int(item / n_copies % (2 * dim));
    const CellSides &cell = work.cells[item / n_copies / (2 * dim)];
    const auto trace = [&](const int f, const Index of_kind, const int(&node)[3]) -> Number & {
      const FaceMap::Numbers numbers = cell.maps[f].numbers(n);
      return work
          .traces[layout.start(cell.slots[f], c, of_kind) + numbers.first +
                  node[f < 2 ? 1 : 0] * numbers.steps[0] + node[f < 4 ? 2 : 1] * numbers.steps[1]];
    };
    if (cell.slots[face] == work.empty_slot || cell.slots[face] % layout.n_sides != side)
      return;
    int node[3] = {};
    node[face < 2 ? 1 : 0] = a;
    node[face < 4 ? 2 : 1] = b;
    if (work.vector == nullptr) {
      trace(face, kind, node) = 1;
      return;
    }
    for (int &k = node[face / 2]; k < n; ++k) {
      Number sum = 0;
      // A periodic cell may be on both sides.
      for (int f = 0; f < 2 * dim; ++f)
        if (cell.slots[f] / layout.n_sides == cell.slots[face] / layout.n_sides)
          for (Index tested = 0; tested < layout.n_kinds; ++tested)
            sum += ends->weights[f % 2][tested][node[f / 2]] * trace(f, tested, node);
      atomic_add(work.vector + (Size(cell.cell) * layout.n_components + c) * power(n, dim) +
                     node[0] + n * (node[1] + n * node[2]),
                 ends->weights[face % 2][kind][k] * sum);
    }
  }
};

/// Adds the diagonal of the terms on the faces. An item is an entry of a cell.
template <typename Number>
struct AddBoxFaceDiagonal
{
  PenaltyWork<Number> work;
  int dim, n;
  /// As in `PenaltyMatrices`.
  const double *mass, *ends;

  void operator()(const Size item) const
  {
    const Index n_nodes = power(n, dim), width = n_nodes * work.n_components;
    const Index row = Index(item) / width, entry = Index(item) - row * width, i = entry % n_nodes;
    const Index *cells = work.cells + Size(row) * (1 + 2 * dim);
    const Number *given = work.factors + Size(row) * work.n_factors(dim) + dim + 1;
    const Index node[3] = {i % n, i / n % n, i / n / n};
    double sum = 0;
    for (int face = 0; face < 2 * dim; ++face, given += 4) {
      const double *own = ends + face % 2 * 2 * n + node[face / 2];
      const double *opposite = ends + (1 - face % 2) * 2 * n + node[face / 2];
      const bool is_own_neighbour = cells[1 + face] == cells[0];
      double value = own[0], derivative = own[n];
      BoxFace<double>{given[0], given[1], given[2], given[3]}.apply(
          value, derivative, is_own_neighbour ? opposite[0] : 0,
          is_own_neighbour ? opposite[n] : 0);
      double term = own[0] * value + own[n] * derivative;
      for (int d = 0; d < dim; ++d)
        term *= d != face / 2 ? mass[node[d] * (n + 1)] : 1;
      sum += term;
    }
    work.destination.shared.owned[Size(cells[0]) * width + entry] += static_cast<Number>(sum);
  }
};
} // namespace lobatto::internal
