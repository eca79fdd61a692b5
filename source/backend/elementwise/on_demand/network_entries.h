#pragma once

// From cells to a network on their DoFs: finite differences between the nodes along each cell's
// strong axis, and only the diagonal of the rest.

#include "backend/portable/cell_energy.h"
#include "backend/portable/hanging_nodes.h"
#include "backend/portable/network_view.h"
#include "backend/portable/reduction.h"
#include "backend/portable/substitutions_view.h"

namespace lobatto::internal
{
/// One pass to choose the links, and one to weigh them. A row is a cell.
struct BuildNetwork
{
  bool weighs;
  EnergiesView cells;
  const Index *lists;
  SubstitutionsView constraints;
  NetworkView network;
  /// By node of the interval: the diagonals of the mass and stiffness matrices, and the inverse
  /// distance to the next node.
  const double *masses, *stiffnesses, *closeness;

  void operator()(const Size cell, const Columns columns) const
  {
    const int strong_axis = cells.character(cell).line_axis();
    if (strong_axis < 0 && !weighs)
      return;
    const Index n = cells.degree + 1, n_nodes = power(int(n), cells.dim);
    for (Index component = 0; component < cells.n_components; ++component) {
      const Index *list = lists + (cell * cells.n_components + component) * n_nodes;
      LOBATTO_ROLLED
      for (Index i = columns.first; i < n_nodes; i += columns.step)
        if (const Index node = node_of(list[i]); node != no_index) {
          const Index point[3] = {i % n, i / n % n, i / n / n};
          if (weighs)
            weigh(node, list + i, point, cells(cell, component), strong_axis);
          else
            choose(node, list + i, point, strong_axis);
        }
    }
  }

private:
  /// A DoF with masters is a node of its own.
  Index node_of(const Index dof) const
  {
    const Index direct = constraints.direct_index(dof);
    return direct == needs_combination ? dof : direct;
  }

  /// Calls `visit(node, inverse distance)` for the neighbours in the cell along an axis.
  template <typename Visit>
  void visit_neighbours(const Index *entry, const Index at, const int axis,
                        const Visit &visit) const
  {
    const int stride = power(cells.degree + 1, axis);
    if (at > 0)
      visit(node_of(entry[-stride]), closeness[at - 1]);
    if (at < Index(cells.degree))
      visit(node_of(entry[stride]), closeness[at]);
  }

  /// On a hanging face a master has neighbours in the coarse cell and in the fine ones. Its links
  /// to the latter are stored at their end only.
  bool is_master(const Index node, const Index other) const
  {
    const Summands row = constraints.of(other);
    LOBATTO_ROLLED
    for (Index k = 0; k < row.count; ++k)
      if (row.dofs[k] == node)
        return true;
    return false;
  }

  bool agrees(const Index node, const Index other) const
  {
    return side_of(node, other) >= 0 || is_master(node, other);
  }

  /// Where cells disagree, a node takes its lowest and its highest candidate.
  void choose(const Index node, const Index *entry, const Index *point, const int axis) const
  {
    visit_neighbours(entry, point[axis], axis, [&](const Index other, double /*closeness*/) {
      if (other == no_index || other == node || is_master(node, other))
        return;
      lower_atomically(network.links + network.slot(node, 0), other);
      raise_atomically(network.links + network.slot(node, 1), other);
    });
  }

  /// -1 if `node` has not chosen `other`.
  int side_of(const Index node, const Index other) const
  {
    const Index lowest = network.links[network.slot(node, 0)];
    return lowest == other                                                       ? 0
           : lowest != no_index && network.links[network.slot(node, 1)] == other ? 1
                                                                                 : -1;
  }

  void weigh(const Index node, const Index *entry, const Index *point, const CellEnergy &energy,
             const int strong_axis) const
  {
    double volume = 1;
    for (int d = 0; d < cells.dim; ++d)
      volume *= masses[point[d]];
    double ground = energy.mass * volume;
    LOBATTO_ROLLED
    for (int d = 0; d < cells.dim; ++d) {
      const double strength = energy.along[d] * volume / masses[point[d]];
      double unlinked = 0;
      bool is_on_line = d == strong_axis;
      visit_neighbours(entry, point[d], d, [&](const Index other, const double inverse_distance) {
        if (other != no_index && agrees(node, other) && agrees(other, node)) {
          if (const int side = side_of(node, other); side >= 0)
            atomic_add(network.conductances + network.slot(node, side),
                       strength * inverse_distance);
          is_on_line = true;
        } else if (other != node)
          unlinked += inverse_distance;
      });
      ground += strength * (is_on_line ? unlinked : stiffnesses[point[d]]);
    }
    atomic_add(network.ground + node, ground);
  }
};

/// Adds a vector to the ground of the owned DoFs.
template <typename Number>
struct AddToGround
{
  double *ground;
  const Number *entries;
  const Index *positions;

  void operator()(const Size dof) const
  {
    const Number entry = entries[positions[dof]];
    ground[dof] += entry > 0 ? entry : 0;
  }
};

struct ReadNetworkNodes
{
  NetworkView network;
  const Index *nodes;
  NetworkNode *result;

  void operator()(const Size k) const
  {
    const Index node = nodes[k];
    result[k] = {{network.neighbour(node, 0), network.neighbour(node, 1)},
                 {network.conductance(node, 0), network.conductance(node, 1)},
                 network.ground[node]};
  }
};

/// Sets 1 at the free, owned DoFs that the network solves for, and copies `others` elsewhere.
template <typename Number>
struct ScaleOffLines
{
  NetworkView network;
  DofSetView joints, constrained;
  const Index *positions;
  const Number *others;
  Number *scales;

  void operator()(const Size i) const
  {
    const auto dof = Index(i);
    const bool is_linked = network.conductance(dof, 0) > 0 || network.conductance(dof, 1) > 0;
    const bool is_solved = (is_linked || joints.contains(dof)) && !constrained.contains(dof);
    scales[positions[dof]] = is_solved ? 1 : others[positions[dof]];
  }
};
} // namespace lobatto::internal
