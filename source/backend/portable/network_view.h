#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// A matrix as a network of conductances, in which a node has two links at most. Its energy is
/// Σ conductance (x_i - x_j)² + Σ ground x_i². Elimination in this form needs no subtraction.
struct NetworkView
{
  Index n_nodes;
  /// [side][node]. A link counts only if its conductance is positive.
  Index *links;
  double *conductances;
  double *ground;

  LOBATTO_INLINE Size slot(const Index node, const int side) const
  {
    return Size(side) * n_nodes + node;
  }

  LOBATTO_INLINE double conductance(const Index node, const int side) const
  {
    return conductances[slot(node, side)];
  }

  /// `no_index` if there is none.
  LOBATTO_INLINE Index neighbour(const Index node, const int side) const
  {
    return conductance(node, side) > 0 ? links[slot(node, side)] : no_index;
  }

  /// The side that leads on, for a walk that came from `previous`, which may be `no_index`.
  LOBATTO_INLINE int onward(const Index node, const Index previous) const
  {
    return neighbour(node, 0) == previous ? 1 : 0;
  }
};

/// A conductance between two nodes.
struct Edge
{
  Index a, b;
  double conductance;
};

/// What is left of a chain of nodes when all are eliminated. Either end may be `no_index`.
struct CondensedChain
{
  Edge edge;
  double ground_a, ground_b;
};

/// All that a network has on one node.
struct NetworkNode
{
  Index neighbours[2];
  double conductances[2], ground;
};
} // namespace lobatto::internal
