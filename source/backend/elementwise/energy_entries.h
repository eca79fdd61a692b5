#pragma once

// Passes that find each cell's `CellEnergy`, and sum up a level by them.

#include "backend/portable/cell_energy.h"
#include "backend/portable/reduction.h"

namespace lobatto::internal
{
/// One of the functions 1 and ξ_d - 1/2, in every `n_coupled`-th component of vectors that are
/// [element][component][node].
struct LinearProbe
{
  /// [function][node]; the function 1 is the last of four.
  const double *functions;
  Index function, n_nodes, n_components, n_coupled, component;

  bool is_in(const Size list) const { return list % n_components % n_coupled == component; }
};

/// An item is an entry.
template <typename Number>
struct SetLinearProbe
{
  LinearProbe probe;
  Number *in, *out;

  void operator()(const Size i) const
  {
    const Index list = Index(i) / probe.n_nodes, node = Index(i) % probe.n_nodes;
    in[i] = probe.is_in(list) ? Number(probe.functions[probe.function * probe.n_nodes + node]) : 0;
    out[i] = 0;
  }
};

/// An item is a component of an element. The function 1 is probed first, if at all.
template <typename Number>
struct TakeEnergies
{
  LinearProbe probe;
  const Number *out;
  const Index *cells;
  CellEnergy *energies;

  void operator()(const Size list) const
  {
    if (!probe.is_in(list))
      return;
    const Index d = probe.function, next = (d + 1) % 3;
    double own = 0, with_next = 0;
    for (Index node = 0; node < probe.n_nodes; ++node) {
      own += probe.functions[d * probe.n_nodes + node] * out[list * probe.n_nodes + node];
      with_next += probe.functions[next * probe.n_nodes + node] * out[list * probe.n_nodes + node];
    }
    CellEnergy &energy = energies[Size(cells[list / probe.n_components]) * probe.n_components +
                                  list % probe.n_components];
    if (d == 3) {
      energy.mass = own > 0 ? own : 0;
      return;
    }
    energy.along[d] = own > energy.mass / 12 ? own - energy.mass / 12 : 0;
    energy.mixed[(d + 2) % 3] = with_next;
  }
};

/// Counts the cells that are beyond each of these bounds.
struct CountHardCells : Sum
{
  static constexpr int n_results = 4;
  EnergiesView cells;
  double stretch, slenderness, squareness, extreme_stretch;

  void operator()(const Size cell, double *terms) const
  {
    const CellCharacter character = cells.character(cell);
    terms[0] = character.stretch() >= stretch ? 1 : 0;
    terms[1] = character.slenderness() >= slenderness ? 1 : 0;
    terms[2] = character.squareness() <= squareness ? 1 : 0;
    terms[3] = character.stretch() >= extreme_stretch ? 1 : 0;
  }
};

/// The largest stretch, ratio of the energies within a family, and inverse squareness. An item is a
/// family, or a cell if `first_child` is null.
struct FindExtremeCells : Maximum
{
  static constexpr int n_results = 3;
  EnergiesView cells;
  const Index *first_child;

  void operator()(const Size i, double *terms) const
  {
    const Size first = first_child != nullptr ? first_child[i] : i;
    double least = 0, most = 0;
    terms[0] = terms[2] = 0;
    for (Size cell = first; cell < (first_child != nullptr ? first_child[i + 1] : i + 1); ++cell) {
      const CellCharacter character = cells.character(cell);
      if (character.second > 0 && character.stretch() > terms[0])
        terms[0] = character.stretch();
      if (const double squareness = character.squareness(); squareness * terms[2] < 1)
        terms[2] = 1 / (squareness > 1e-12 ? squareness : 1e-12);
      least = cell == first || character.strongest < least ? character.strongest : least;
      most = character.strongest > most ? character.strongest : most;
    }
    terms[1] = least > 0 ? most / least : 1;
  }
};
} // namespace lobatto::internal
