#pragma once

// Recognises hanging faces and edges from the constraints alone. It visits no neighbour, so the
// orientation of faces, periodic boundaries and coarse levels need no cases of their own.

#include "backend/portable/hanging_nodes.h"
#include "backend/portable/random.h"
#include "backend/portable/substitutions_view.h"

namespace lobatto::internal
{
/// What the kernels do with a mask, or its transpose. `weights` is [side][child node][parent node].
inline void interpolate_hanging_nodes(const HangingMask mask, const int dim, const Size n,
                                      const double *weights, const bool transpose, double *values)
{
  const Size strides[3] = {1, n, n * n};
  const Size row = transpose ? 1 : n, column = transpose ? n : 1;
  double input[max_nodes_1d];
  for (int axis = 0; axis < dim; ++axis)
    for (Size b = 0; b < (dim > 2 ? n : 1); ++b)
      for (Size a = 0; a < n; ++a) {
        if (!mask.line_hangs(dim, int(n), axis, int(a), int(b)))
          continue;
        double *line = values + a * strides[axis == 0 ? 1 : 0] + b * strides[axis == 2 ? 1 : 2];
        const double *matrix = weights + mask.side(axis) * n * n;
        for (Size j = 0; j < n; ++j)
          input[j] = line[j * strides[axis]];
        for (Size i = 0; i < n; ++i) {
          double sum = 0;
          for (Size j = 0; j < n; ++j)
            sum += matrix[i * row + j * column] * input[j];
          line[i * strides[axis]] = sum;
        }
      }
}

/// A face or an edge at the corner that a child shares with its parent.
struct CornerEntity
{
  struct Node
  {
    Index number;
    /// It hangs only if this entity does, or one that contains it.
    bool is_telling;
    /// Of the parent's node here: its weights in the child's nodes, times `noise` of those.
    double fingerprint;
  };

  unsigned char bit;
  Index first_node, n_nodes;
};

struct HangingMatch
{
  /// Has no entities if none reproduces the cell's constraints.
  HangingMask mask;
  bool names_ghost;
};

/// Writes each cell's list with the parent's nodes in the place of those that hang.
struct MatchHangingNodes
{
  int dim, n_nodes_1d;
  Index n_nodes, n_components;
  const double *weights;
  /// [child][entity]; faces come first.
  const CornerEntity *entities;
  Index n_entities;
  const CornerEntity::Node *entity_nodes;
  const Index *lists;
  SubstitutionsView constraints;
  Index n_owned;

  // By item.
  const Index *cells;
  /// Comes with the child's number.
  HangingMatch *matches;
  Index *result;
  /// Room for `n_nodes` summands.
  Summand *scratch;

  void operator()(const Size item) const
  {
    const Index width = n_nodes * n_components;
    const Index *dofs = lists + Size(cells[item]) * width;
    Index *indices = result + item * width;
    Summand *room = scratch + item * n_nodes;
    for (Index i = 0; i < width; ++i)
      indices[i] = constraints.direct_index(dofs[i]);

    HangingMask mask = matches[item].mask;
    for (Index e = 0; e < n_entities; ++e)
      if (const CornerEntity &entity = entities[mask.child * n_entities + e];
          hangs(entity, indices)) {
        mask.entities |= entity.bit;
        for (Index first = 0; first < width; first += n_nodes)
          identify_parent_nodes(entity, dofs + first, indices + first, room);
      }
    for (Index first = 0; first < width; first += n_nodes)
      if (!reproduces_constraints(mask, dofs + first, indices + first,
                                  reinterpret_cast<double *>(room)))
        return;
    bool names_ghost = false;
    for (Index i = 0; i < width; ++i)
      names_ghost = names_ghost || (indices[i] >= n_owned && indices[i] != no_index);
    matches[item] = {mask, names_ghost};
  }

private:
  template <typename Visit>
  void for_each_summand(const Index dof, const Visit &visit) const
  {
    if (!constraints.present.contains(dof))
      visit(Summand{dof, 1});
    for (const Summand summand : constraints.of(dof))
      visit(summand);
  }

  bool hangs(const CornerEntity &entity, const Index *indices) const
  {
    const CornerEntity::Node *nodes = entity_nodes + entity.first_node;
    for (Index c = 0; c < n_components; ++c)
      for (Index k = 0; k < entity.n_nodes; ++k)
        if (nodes[k].is_telling && indices[c * n_nodes + nodes[k].number] == needs_combination)
          return true;
    return false;
  }

  void identify_parent_nodes(const CornerEntity &entity, const Index *dofs, Index *indices,
                             Summand *masters) const
  {
    const CornerEntity::Node *nodes = entity_nodes + entity.first_node;
    Index n_masters = 0, guess = 0; // the constraints name their masters in much the same order
    for (Index k = 0; k < entity.n_nodes; ++k) {
      const double factor = noise(nodes[k].number);
      for_each_summand(dofs[nodes[k].number], [&](const Summand &summand) {
        if (guess >= n_masters || masters[guess].dof != summand.dof)
          for (guess = 0; guess < n_masters && masters[guess].dof != summand.dof;)
            ++guess;
        // With more masters than nodes, the final check fails anyway.
        if (guess == n_masters && n_masters < n_nodes)
          masters[n_masters++] = {summand.dof, 0};
        if (guess < n_masters)
          masters[guess++].weight += factor * summand.weight;
      });
    }

    // A parent node that no constraint names is constrained to zero.
    for (Index k = 0; k < entity.n_nodes; ++k) {
      Index m = 0;
      while (m < n_masters && !(magnitude(masters[m].weight - nodes[k].fingerprint) < 1e-10))
        ++m;
      indices[nodes[k].number] = m < n_masters ? masters[m].dof : no_index;
    }
  }

  /// Compares both ways of resolving the cell on a pseudo-random vector.
  bool reproduces_constraints(const HangingMask mask, const Index *dofs, const Index *indices,
                              double *values) const
  {
    const auto probe = [](const Index dof) { return dof == no_index ? 0 : 1 + noise(dof); };
    for (Index node = 0; node < n_nodes; ++node) {
      if (indices[node] == needs_combination)
        return false;
      values[node] = probe(indices[node]);
    }
    interpolate_hanging_nodes(mask, dim, n_nodes_1d, weights, false, values);
    for (Index node = 0; node < n_nodes; ++node) {
      double rest = values[node];
      for_each_summand(
          dofs[node], [&](const Summand &summand) { rest -= summand.weight * probe(summand.dof); });
      if (!(magnitude(rest) < 1e-12))
        return false;
    }
    return true;
  }
};
} // namespace lobatto::internal
